# frozen_string_literal: true

module WhenwithAgent
  # How a spec puts back one thing that a holder keeps. The engine's `Way` says what each kind means.
  Way = Struct.new(:kind, :name) do
    # The one for what a message sets, if that has any.
    def self.set_by(message, key = nil)
      case message
      when :[]= then key(key)
      when :thread_variable_set then new(:thread_variable, key.to_sym) if key(key)
      when /\A\w+=\z/ then new(:attribute, message.to_s.chomp('='))
      end
    end

    def self.key(key)
      new(Symbol === key ? :symbol : :string, key) if (Symbol === key || String === key) && key.to_s.ascii_only?
    end

    def key?
      %i[symbol string].include?(kind)
    end

    def with(kind)
      Way.new(kind, name)
    end

    def read(holder)
      case kind
      when :contents then holder.dup
      when :thread_variable then holder.thread_variable_get(name)
      else key? ? holder[name] : holder.public_send(name)
      end
    end

    def write(holder, value)
      case kind
      when :contents then holder.replace(value)
      when :thread_variable then holder.thread_variable_set(name, value)
      else key? ? holder[name] = value : holder.public_send("#{name}=", value)
      end
    end
  end
  Way::CONTENTS = Way.new(:contents).freeze
  Way::VARIABLE = Way.new(:variable).freeze
end
