# frozen_string_literal: true

module WhenwithAgent
  # One execution of one program. A program is a proc that does its set-up, then gives back the objects
  # to watch, by name, and a proc that makes the call.
  class Run
    include Learning
    include Observing

    STEPS = 200_000
    FEW_STEPS = 8000
    LONG_STEPS = 1_500_000
    Tools = Struct.new(:readers, :errors, :globals, :parts, :constructors, :project, :carved, :before, :source,
                       :usual_steps, :baseline)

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

    # A mutant follows a run of the same program, and one that takes far longer than that is taken not to end.
    def allowance
      usual = @tools.usual_steps.to_i
      @mutant.negative? ? STEPS : ((usual * 20) + 5000).clamp(0, [STEPS, usual * 2].max)
    end

    def begin_run
      STAGE.reset
      STAGE.folder_name = Folder.name_for(@mode, @mutant, (@tools.baseline if @mode == 'observe'))
      enter_world
      @tools.globals.process.open_streams
      $__w.start(allowance, operands: @mode == 'learn', searching: true)
      $__a = $__w.carver = (Carver.new(@tools.constructors, @tools.carved ||= Hash.new(0)) if @mode == 'learn')
      $__m = @mutant
      Guards.arm
    end

    def enter_world
      [World, Keys].each { |part| part.enter(@variant) }
      Machine.advance
      $__w.turn_hashes(World.second?)
      @tools.globals.enter_second_world if World.second?
    end

    def end_run
      World.leave
      $__w.turn_hashes(false)
      @reply.update(**Guards.records, operands: $__w.operands&.list, calls: $__a&.calls)
      @reply.update(steps: $__w.spent, made: $__w.made, asked: AskedKeys.take, loaded: LateLibraries.take)
      @tools.usual_steps = @reply[:steps] if @mutant.negative?
      Guards.disarm
      $__m = -1
      $__a = nil
      $__w.start(Float::INFINITY)
      clear_stage
    end

    def clear_stage
      @tools.globals.doubt_memos if STAGE.stubbed? || Guards.notes.include?('env')
      STAGE.reset
      @tools.globals.warning_flags.put_back
      @reply[:leaks] = @tools.globals.restore(@tools.source) if @tidies
    end

    def execute(program)
      @watched, target, @may_change, @getter = program.call
      return @tools.before = watch if @mode == 'before'

      begin_call
      attempt(target)
      look_afterwards
    rescue Exception => e
      @reply[:error] = @tools.errors.describe(e)
    end

    # What goes wrong here is no error of the call's.
    def look_afterwards
      @mode == 'observe' ? observe_news : note_parts
    rescue Errors::Failure
      throw :whenwith_stop, 'unreadable' if @mode == 'observe'
    end

    def begin_call
      [$stdout, $stderr].each { |stream| stream.reopen(+'') } unless @tools.globals.warning_flags.spent?
      note_before if @mode == 'learn'
      @phase = receiver_phase unless @mode == 'observe'
      STAGE.begin_call
      STAGE.folder&.mark if @mode == 'learn' || @mode == 'observe'
      Machine.leave_error_number
      $__w.restart
      @reply[:called] = true
    end

    def attempt(target)
      @result = noting_rescued(&target)
      @reply[:class] = Reflect.public_name(Reflect.object(@result, :class))
      @reply[:blank] = Values.blank?(@result)
    rescue Exception => e
      @reply[:error] = @tools.errors.describe(e, (STAGE.folder if @mode == 'observe'))
    ensure
      note_hits($__w.hits) unless @mode == 'observe'
    end

    def note_hits(hits)
      @reply[:hits] = Wire.keys(hits.keys)
      @reply[:repeats] = Wire.keys(hits.select { |_, count| count > 1 }.keys)
    end
  end
end
