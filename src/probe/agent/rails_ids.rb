# frozen_string_literal: true

module WhenwithAgent
  # Gives each table of the private SQLite copy ids of its own, so that an id shows whose it is.
  module RailsIds
    OTHER_IDS = 'PRAGMA defer_foreign_keys = ON; UPDATE sqlite_sequence SET seq = seq + 1000000;'
    # Only such a table heeds `sqlite_sequence`, and a migration that rebuilds a table drops the word.
    COUNTING = <<~SQL
      PRAGMA writable_schema = ON;
      UPDATE sqlite_master SET sql = replace(sql, '"id" integer NOT NULL PRIMARY KEY,',
                                                  '"id" integer NOT NULL PRIMARY KEY AUTOINCREMENT,');
      PRAGMA writable_schema = OFF;
      CREATE TABLE whenwith_counted (id integer PRIMARY KEY AUTOINCREMENT);
      DROP TABLE whenwith_counted;
    SQL

    class << self
      # Gives the statements that delete the seeds.
      def spread
        RailsDatabase.driver.execute_batch2(COUNTING)
        RailsDatabase.disconnect
        database = RailsDatabase.connection
        tables = database.tables.sort - %w[schema_migrations ar_internal_metadata]
        tables.each_with_index { |table, at| skip(database, table, 2010 + (at * 70)) }
        names = tables.map { |table| database.quote_table_name(table) }
        names.map { |name| "DELETE FROM #{name};" if database.select_value("SELECT 1 FROM #{name}") }.join
      end

      private

      def skip(database, table, count)
        name = database.quote(table)
        last = database.select_value("SELECT seq FROM sqlite_sequence WHERE name = #{name}").to_i
        database.execute("DELETE FROM sqlite_sequence WHERE name = #{name}")
        database.execute("INSERT INTO sqlite_sequence VALUES (#{name}, #{last + count})")
      end
    end
  end
end
