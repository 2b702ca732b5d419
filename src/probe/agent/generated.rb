# frozen_string_literal: true

module WhenwithAgent
  # The public methods that a class has from a string, as by `class_eval` or a delegation. No file holds their source,
  # so what they do is read from their instructions.
  class Generated
    def self.assigns?(code, variable)
      code.to_a.last.grep(Array).any? { |kind, name| name == variable && kind.match?(/\Aset\w+variable\z/) }
    end

    def initialize(project)
      @project = project
      @known = {}.compare_by_identity
    end

    def of(mod)
      owners = Reflect.of_module(mod, :ancestors).select { |owner| @project.module?(owner) }
      owners.flat_map { |owner| @known[owner] ||= own(owner) }
    end

    private

    def own(owner)
      Reflect.of_module(owner, :public_instance_methods, false).sort.filter_map do |name|
        method = Reflect.of_module(owner, :instance_method, name)
        code = RubyVM::InstructionSequence.of(method)
        describe(name, method, code.to_a.last.grep(Array)) if code && !@project.own?(code.absolute_path)
      end
    end

    def describe(name, method, instructions)
      sent = instructions.flat_map { |instruction| instruction.grep(Hash).filter_map { |call| call[:mid] } }
      { name: name, parameters: method.parameters.filter_map { |kind, own| own if kind == :req }, sent: sent.uniq,
        assigned: variables(instructions, :setinstancevariable), read: variables(instructions, :getinstancevariable) }
    end

    def variables(instructions, operation)
      instructions.filter_map { |kind, name| name.to_s.delete_prefix('@') if kind == operation }.uniq
    end
  end
end
