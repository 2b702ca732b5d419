//! Code that holds a conversation through a stream which it is given.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_stream_that_is_read_and_written_replies_line_by_line() {
    let source = r#"class Greeting
  def initialize(io) = @io = io

  def shake
    return :refused unless @io.gets.to_s.start_with?('220')

    @io.write("HELO\r\n")
    @io.gets.to_s[0, 3].to_i == 250 ? :ready : :unknown
  end
end
"#;
    assert_holds(
        &specified("greeting", source).1,
        &["receive(:write, &:bytesize)", r#"have_received(:write).with("HELO\r\n")"#, "eq(:ready)"],
    );
}

#[test]
fn input_that_is_read_up_to_a_mark_has_that_mark() {
    let source = r#"class Letter
  def initialize(io) = @io = io

  def size
    count = 0
    count += 1 until @io.gets == "--\n"
    count
  end
end
"#;
    assert_holds(&specified("letter", source).1, &[r#"--\n")"#, "eq(1)"]);
}

#[test]
fn a_stream_that_the_constructor_has_written_to_is_still_expected_to_grow() {
    let source = "require 'forwardable'
class Banner
  extend Forwardable
  def_delegator :@io, :write, :emit

  def initialize(io, name)
    @io = io
    @name = name
    io.write('--')
  end

  def heading = @name.empty? ? nil : emit(@name) && nil
end
";
    let (_, spec) = specified("banner", source);
    assert_holds(&spec, &["change(io, :string).to('--widget')"]);
}

#[test]
fn a_pipe_may_be_closed_for_writing() {
    let source = "class Sorter
  def sort(text)
    sorted = IO.popen('sort', 'r+') do |pipe|
      pipe.write(text)
      pipe.close_write
      pipe.read
    end
    sorted.empty? ? :nothing : :sorted
  end
end
";
    assert_holds(&specified("sorter", source).1, &["eq(:sorted)"]);
}
