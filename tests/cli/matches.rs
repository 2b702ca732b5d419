//! Code that takes structured input apart: by patterns, or by calling itself.

use crate::scratch::{assert_holds, specified};

#[test]
fn an_input_is_built_to_fit_each_pattern_and_its_guard() {
    let source = "class Router
  def route(event)
    case event
    in { type: 'push', ref: String => ref, commits: [_, *] } if ref.start_with?('refs/tags/') then :tag
    in { type: 'review', action: 'opened' | 'reopened', user: { bot: true } } then :bot
    in { type: 'review', number: Integer => number } if number > 100 then :late
    else :ignored
    end
  end
end
";
    assert_holds(&specified("router", source).1, &["'refs/tags/", "user: { bot: true }", "number: 101"]);
}

#[test]
fn the_items_of_a_subject_and_the_answer_of_a_collaborator_fit_their_patterns() {
    let source = "class Till
  def permit(role, action)
    case [role, action]
    in [:editor, :publish] then :granted
    else :refused
    end
  end

  def charge(gateway, cents)
    case gateway.charge(cents)
    in { status: 402, body: { errors: [{ code: 'declined' }, *] } } then :declined
    else :unknown
    end
  end
end
";
    let (_, spec) = specified("till", source);
    assert_holds(&spec, &["let(:action) { :publish }", "errors: [{ code: 'declined' }]"]);
    assert!(!spec.contains("instance_double('Cents'"), "{spec}");
}

#[test]
fn a_method_that_calls_itself_gets_a_tree_of_what_it_accepts() {
    let source = "class Evaluator
  def value(node)
    kind, *rest = node
    case kind
    when :number then rest.first
    when :choice
      test = value(rest[0])
      test.positive? ? value(rest[1]) : value(rest[2])
    else raise ArgumentError, 'no such node'
    end
  end
end
";
    assert_holds(&specified("evaluator", source).1, &["[:choice, [:number,"]);
}
