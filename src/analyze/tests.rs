use crate::metadata::{CharacteristicKind, Method, SetupKind};
use crate::outline;
use crate::ruby::Index;
use crate::rules::Rules;

fn analyzed(body: &str) -> Method {
    super::methods(&Index::of(&format!("class Parcel\n{body}\nend")), 0, &Rules::default()).remove(0)
}

fn outlined(body: &str) -> String {
    fn lines(method: &Method, contexts: &[outline::Context], level: usize) -> String {
        let line = |context: &outline::Context| {
            let characteristic = &method.characteristics[context.characteristic];
            let mut kin = contexts.iter().filter(|other| other.characteristic == context.characteristic);
            let (count, position) = (kin.clone().count(), kin.position(|other| other == context).unwrap());
            let text = outline::wording(
                characteristic,
                &characteristic.values[context.value],
                level,
                position,
                count,
                &Rules::default(),
            );
            format!("{}{text}\n{}", "  ".repeat(level - 1), lines(method, &context.children, level + 1))
        };
        contexts.iter().map(line).collect()
    }
    let method = analyzed(body);
    lines(&method, &outline::of(&method, &Rules::default()), 1)
}

#[test]
fn code_after_a_guard_nests_under_the_happy_value_and_absorbs_private_methods() {
    let source = "def ship(courier, speed)
        return :held unless courier.ready?
        case speed when :slow then cost(courier) when :fast then 9 end
      end
      private def cost(van) = van.load >= 20 ? 1 : 2";
    let expected = "when courier is ready
  and speed is slow
    with courier load at least 20
    but courier load is below 20
  and speed is fast
  and speed is anything else
when courier is not ready
";
    assert_eq!(outlined(source), expected);
}

#[test]
fn three_guards_are_one_happy_context_with_a_sibling_each() {
    let source = "def post(a, tags, size)\nreturn if a.nil?\nraise 'x' if tags.empty?\nreturn if size > 3\n1\nend";
    assert_eq!(
        outlined(source),
        "when no early exit applies\nwhen a is nil\nwhen tags are empty\nwhen size is above 3\n"
    );
}

#[test]
fn a_compound_has_a_value_for_each_operand_that_decides_it() {
    let source = "def fits?(width, label) = width < 5 && label.start_with?('.')";
    let expected = "when width is below 5 and label starts with a dot\nwhen width is at least 5\nwhen label does not start with a dot\n";
    assert_eq!(outlined(source), expected);
}

#[test]
fn a_question_is_worded_by_its_part_of_speech() {
    let questions = [
        ("notes?", "has notes", "does not have notes"),
        ("precedes?", "precedes", "does not precede"),
        ("applies?", "applies", "does not apply"),
        ("anonymous?", "is anonymous", "is not anonymous"),
        ("size?", "has content", "does not have content"),
    ];
    for (question, yes, no) in questions {
        let outline = outlined(&format!("def weigh(entry) = entry.{question} ? 1 : 2"));
        assert_eq!(outline, format!("when entry {yes}\nwhen entry {no}\n"));
    }
}

#[test]
fn a_loop_has_its_sizes_and_the_outcomes_inside_it() {
    let source = "def sort(tokens) = tokens.map { |token| token.empty? ? 0 : 1 }";
    let expected = "when tokens have one element\n  with a token that is empty\n  but a token is not empty\nwhen tokens have two elements\nwhen tokens are empty\n";
    assert_eq!(outlined(source), expected);
}

#[test]
fn memoization_and_derived_values_get_no_context() {
    assert_eq!(outlined("def total\nreturn @total if @total\nsum = @a + @b\n@total = sum > 3 ? 1 : 2\nend"), "");
}

#[test]
fn a_range_keeps_its_threshold_through_a_constant() {
    let weight = analyzed("LIMIT = 30\ndef heavy(weight) = LIMIT < weight ? 1 : 0").characteristics.remove(0);
    assert_eq!((weight.threshold_value, weight.threshold_operator.as_deref()), (Some(30.0), Some(">")));
}

#[test]
fn a_state_is_sequential_set_by_an_action_and_final_by_name() {
    let source =
        "def label = case @status when :open then 1 when :cancelled then 2 end\ndef cancel! = @status = :cancelled";
    let status = analyzed(source).characteristics.remove(0);
    assert_eq!((status.kind, status.setup.kind), (Some(CharacteristicKind::Sequential), SetupKind::Action));
    assert_eq!(status.values.iter().map(|value| value.terminal).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn a_service_result_is_an_external_domain() {
    let result =
        analyzed("def pay\nresult = BillingService.call(1)\nresult.success? ? 1 : 2\nend").characteristics.remove(0);
    assert_eq!((result.external_domain, result.domain_class.as_deref()), (true, Some("BillingService")));
}

#[test]
fn a_record_attribute_has_model_setup() {
    let index = Index::of("class Van < ApplicationRecord\ndef old? = age > 9\nend");
    let setup = super::methods(&index, 0, &Rules::default()).remove(0).characteristics.remove(0).setup;
    assert_eq!((setup.kind, setup.class.as_deref()), (SetupKind::Model, Some("Van")));
}

#[test]
fn independent_conditions_are_siblings() {
    let conditions: String = (0..40).map(|n| format!("sum += 1 if flags[:f{n}]\n")).collect();
    assert_eq!(outlined(&format!("def count(flags)\nsum = 0\n{conditions}sum\nend")).lines().count(), 80);
}

#[test]
fn the_states_that_a_model_declares_are_sequential() {
    let declarations = [
        "enum step: { draft: 0, sent: 1 }",
        "enum :step, %i[draft sent]",
        "aasm column: :step do state :draft, initial: true; state :sent end",
        "state_machine :step do event(:post) { transition draft: :sent } end",
    ];
    for declaration in declarations {
        let source = format!(
            "class Parcel < ApplicationRecord\n{declaration}
               def fee = if draft? then 0 elsif sent? then 1 else 2 end
               def open? = draft? ? 1 : 2
               def light? = heavy? ? 1 : 2
             end
             class Van\n def load(parcel) = parcel.sent? ? 1 : 2\n end"
        );
        let methods = super::methods(&Index::of(&source), 0, &Rules::default());
        let seen: Vec<_> = methods
            .iter()
            .map(|method| &method.characteristics[0])
            .map(|it| (it.kind.unwrap(), it.values.iter().map(|value| value.description.as_str()).collect::<Vec<_>>()))
            .collect();
        let expected = [
            (CharacteristicKind::Sequential, vec!["step is draft", "step is sent", "step is anything else"]),
            (CharacteristicKind::Sequential, vec!["step is draft", "step is not draft"]),
            (CharacteristicKind::Boolean, vec!["parcel is heavy", "parcel is not heavy"]),
            (CharacteristicKind::Sequential, vec!["parcel step is sent", "parcel step is not sent"]),
        ];
        assert_eq!(seen, expected, "{declaration}");
    }
}

#[test]
fn what_is_found_keeps_its_name_whatever_it_is_told_to_do() {
    let source = "def claim(code)
        label = Label.find_by(code: code)
        return :unknown unless label
        label.update!(used: true)
      end";
    assert_eq!(outlined(source), "when label is found\nwhen label is not found\n");
}

#[test]
fn a_timestamp_a_preposition_and_a_reader_with_an_object_are_put_into_words() {
    let tests = [
        ("shipped_at?", "parcel is shipped"),
        ("due_on.past?", "due on is in the past"),
        ("van.on_duty?", "van is on duty"),
        ("van.available?(day)", "van is available for day"),
        ("van.name.casecmp?(day)", "van name is equal to day"),
        ("van.driver_of(day) == :ada", "driver of day is ada"),
        ("day.presence", "day is present"),
    ];
    for (test, words) in tests {
        let outline = outlined(&format!("def check(van, day) = {test} ? 1 : 2"));
        assert_eq!(outline.lines().next(), Some(format!("when {words}").as_str()));
    }
}
