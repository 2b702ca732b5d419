# frozen_string_literal: true

module WhenwithAgent
  # Where the server of one configured database is.
  class RailsServer
    PORTS = { 'postgresql' => 5432, 'postgis' => 5432, 'mysql2' => 3306, 'trilogy' => 3306 }.freeze
    POSTGRESQL_FOLDERS = %w[/var/run/postgresql /tmp].freeze
    MYSQL_SOCKETS = %w[/run/mysqld/mysqld.sock /var/lib/mysql/mysql.sock /tmp/mysql.sock].freeze
    LOCAL = ['', 'localhost', '127.0.0.1', '::1'].freeze

    def initialize(settings)
      @settings = settings
      @host = settings[:host].to_s
      @port = settings[:port] || PORTS[settings[:adapter]]
    end

    def mysql?
      PORTS[@settings[:adapter]] == 3306
    end

    # `host:port`, or the path of a socket.
    def address
      adapter = @settings[:adapter]
      raise RailsDatabase::Refused, "the adapter #{adapter} is not supported" unless PORTS.key?(adapter)

      sockets.find { |path| File.exist?(path) } || sockets.first || "#{@host}:#{@port}"
    end

    # It is the same for every way to spell one database.
    def identity
      [(@host unless LOCAL.include?(@host) || @host.start_with?('/')), @port.to_i, @settings[:database]]
    end

    private

    def sockets
      return ['', 'localhost'].include?(@host) ? Array(@settings[:socket] || MYSQL_SOCKETS) : [] if mysql?

      folders = @host.empty? ? POSTGRESQL_FOLDERS : [@host].grep(%r{\A/})
      folders.map { |folder| "#{folder}/.s.PGSQL.#{@port}" }
    end
  end
end
