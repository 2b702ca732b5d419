//! What stands in for sockets, threads and other libraries, and how far it is carried.

use crate::scratch::{Scratch, assert_holds, specified};

#[test]
fn a_socket_that_the_constructor_opens_serves_every_method() {
    let source = r#"
        require 'socket'

        class Pager
          def initialize(host)
            @socket = TCPSocket.new(host, 7243)
          end

          def page(text)
            @socket.write("PAGE #{text}\n")
            @socket.gets.to_s.start_with?('BUSY') ? :later : :sent
          end

          def quota
            @socket.write("QUOTA\n")
            @socket.gets.to_s.length
          end

          def reset = @socket.write("RESET\n")
        end
    "#;
    let (_, spec) = specified("pager", source);
    assert_holds(
        &spec,
        &[
            "StringIO.new(reply)",
            "'when reply is OK'",
            "let(:reply) { 'BUSY",
            "have_received(:write).with(\"QUOTA\\n\")",
        ],
    );
    assert_eq!(spec.matches("allow(TCPSocket)").count(), 1, "{spec}");
}

#[test]
fn a_thread_runs_its_block_at_once() {
    let source = "
        class Warmer
          attr_reader :state

          def start(eager)
            Thread.new { @state = eager ? :hot : :warm }
            self
          end
        end
    ";
    let (_, spec) = specified("warmer", source);
    assert_holds(&spec, &["allow(Thread).to receive(:new).and_yield.and_return(thread)", ":hot", ":warm"]);
}

#[test]
fn another_library_is_stubbed_where_the_project_calls_it() {
    let project = Scratch::with(&[
        (
            "vendor/wire.rb",
            "require 'socket'
             class Wire
               def initialize = @socket = TCPSocket.new('127.0.0.1', 7243)
               def busy? = @socket.eof?
             end",
        ),
        (
            "lib/switchboard.rb",
            "require_relative '../vendor/wire'
             class Switchboard
               def state = Wire.new.busy? ? :engaged : :free
             end",
        ),
    ]);
    project.covered();
    let spec = project.read("spec/switchboard_spec.rb");
    assert_holds(&spec, &["instance_double(Wire, busy?: true)", "instance_double(Wire, busy?: false)"]);
    assert!(!spec.contains("TCPSocket"), "{spec}");
}

#[test]
fn a_constant_that_the_code_asks_after_is_defined() {
    let source = "
        module Backend
          def self.choice
            return :quill if defined?(Quill)

            defined?(Inkwell::Pot) ? :inkwell : :plain
          end
        end
    ";
    let (_, spec) = specified("backend", source);
    assert_holds(&spec, &["stub_const('Quill', Class.new)", "stub_const('Inkwell::Pot', Class.new)", ":plain"]);
}

#[test]
fn a_misspelt_constant_is_not() {
    let source = "class Parcel\n  def label(text) = Formater.new.wrap(text)\n  def weight = 3\nend\n";
    let project = Scratch::with(&[("lib/parcel.rb", source)]);
    project.json("generate");
    assert!(!project.read("spec/parcel_spec.rb").contains("Formater"));
}
