//! The names that Ruby or RSpec needs, and that nothing of ours may shadow.

use super::is_identifier;

/// From Ruby 3.4, `it` in a block is the block's parameter.
const TAKEN: &str = "subject example examples pending skip expect allow double spy match eq be include all change output receive \
    described_class anything satisfy contain_exactly cover exist equal eql start_with end_with respond_to instance_of kind_of boolean \
    class method methods send hash inspect to_s freeze dup clone display extend tap then itself object_id initialize singleton_class \
    raise fail loop lambda proc binding caller throw catch require load sleep system exit abort rand srand warn puts print p format \
    alias and begin break case def do else elsif end ensure false for if in module next nil not or redo rescue retry return self \
    super true undef unless until when while yield to_ary to_str to_a to_hash to_proc method_missing block item original tmpdir eval \
    allocate create build get post put patch head it raise_error throw_symbol instance_double class_double stub_const \
    hide_const no_args any_args yield_with_args yield_with_no_args yield_successive_args travel_to";

pub fn is_free(name: &str) -> bool {
    is_identifier(name)
        && !name.starts_with(|c: char| c.is_uppercase() || c == '_')
        && !name.starts_with("be_")
        && !name.starts_with("have_")
        && !TAKEN.split_whitespace().any(|taken| taken == name)
}
