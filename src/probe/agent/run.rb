# frozen_string_literal: true

module WhenwithAgent
  # One execution of one program. A program is a proc that does its set-up, then gives back the objects
  # to watch, by name, and a proc that makes the call.
  class Run
    STEPS = 200_000
    Tools = Struct.new(:readers, :errors, :globals, :constructors, :carved, :before, :source)

    # `mode` is 'scan' or 'trace' (the goals met), 'learn' (operands and inner calls too), 'before' (the watched
    # objects, and no call) or 'observe' (results and changes). Global state is looked at only if it `tidies`.
    def initialize(tools, mode, mutant, variant, tidies: true)
      @tools = tools
      @tidies = tidies
      @mode = mode
      @mutant = mutant
      @variant = variant
      @reply = {}
    end

    def call(program)
      begin_run
      stopped = catch(:whenwith_stop) { execute(program) && nil }
      @reply[:stopped] = stopped
      @reply
    ensure
      end_run
    end

    private

    def begin_run
      STAGE.reset
      World.enter(@variant)
      $stdout = StringIO.new
      $stderr = StringIO.new
      $__w.start(STEPS, operands: @mode == 'learn')
      $__a = $__w.carver = (Carver.new(@tools.constructors, @tools.carved ||= Hash.new(0)) if @mode == 'learn')
      $__m = @mutant
      Guards.arm
    end

    def end_run
      World.leave
      @reply.update(**Guards.records, operands: $__w.operands, calls: $__a&.calls)
      @reply[:steps] = STEPS - $__w.steps
      Guards.disarm
      $__m = -1
      $__a = nil
      $__w.start(Float::INFINITY)
      STAGE.reset
      @reply[:leaks] = @tools.globals.restore(@tools.source) if @tidies
    end

    def execute(program)
      @watched, target, @may_change = program.call
      return @tools.before = watch if @mode == 'before'

      [$stdout, $stderr].each { |stream| stream.reopen(+'') }
      STAGE.begin_call
      $__w.restart
      @reply[:called] = true
      attempt(target)
      observe if @mode == 'observe'
    rescue Exception => e
      @reply[:error] = @tools.errors.describe(e)
    end

    def attempt(target)
      @result = target.call
      @reply[:class] = Reflect.public_name(Reflect.object(@result, :class))
      @reply[:blank] = !@result || ((String === @result || Array === @result || Hash === @result) && @result.empty?)
    rescue Exception => e
      @reply[:error] = @tools.errors.describe(e)
    ensure
      @reply[:hits] = $__w.hits.keys.join(' ') unless @mode == 'observe'
      @reply[:repeats] = $__w.hits.filter_map { |key, count| key if count > 1 }.join(' ') unless @mode == 'observe'
    end

    def observe
      @reply.update(stdout: boxed($stdout.string), stderr: boxed($stderr.string))
      @reply.update(messages: messages, yields: boxed(STAGE.yields))
      @reply[:same] = name_of(@result) if Kernel === @result && !(Module === @result) && !plain?(@result)
      @reply[:result] = boxed(@result) unless @reply[:error]
      @reply[:readings] = readings
    end

    def boxed(object)
      [@tools.readers.values(0).describe(object)]
    end

    def messages
      STAGE.messages.first(12).map { |to, name, list| [name_of(to), name, @tools.readers.values(0).list(list)] }
    end

    def plain?(object)
      [NilClass, TrueClass, FalseClass, Numeric, Symbol, String, Array, Hash].any? { |kind| kind === object }
    end

    def name_of(object)
      return '$stdin' if object.equal?($stdin)

      name, = @watched.merge(STAGE.names).find { |_, watched| watched.equal?(object) }
      name || (Reflect.public_name(object) if Module === object)
    end

    def readings
      STAGE.file_changes + watch.filter_map do |key, (rank, after)|
        before = @tools.before&.[](key)
        [*key, rank, before.last, after] if before && (rank == Readers::STATE || before.last != after)
      end
    end

    # Plain values come first, as reading an object may fill a hash that it was given.
    # Queries are many, so they are read only of a receiver that the method may change.
    def watch
      plain, objects = @watched.partition { |_, object| plain?(object) }
      seen = plain.to_h { |name, object| [[name, ''], [Readers::STATE, @tools.readers.values(1).describe(object)]] }
      objects.each do |name, object|
        ranks = name == 'receiver' && @may_change && !(Module === object) ? [1, 2, 3] : [1, 2]
        @tools.readers.read(object, ranks, 0).each { |reader, rank, value| seen[[name, reader]] = [rank, value] }
      end
      @may_change ? seen.update(lookups) : seen
    end

    # What the receiver answers when it is asked for the call's first argument.
    def lookups
      name, key = @watched.find { |variable, _| variable.start_with?('arg_') }
      return {} unless Values.scalar?(key) && !plain?(@watched['receiver'])

      found = @tools.readers.look_up(@watched['receiver'], key)
      found.to_h { |reader, value| [['receiver', "#{reader}(#{name})"], [Readers::QUERY, value]] }
    end
  end
end
