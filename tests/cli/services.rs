//! Objects that work through collaborators, as an application's services do.

use crate::scratch::{assert_holds, specified};

const REFUND: &str = "class Refund
  def initialize(gateway, mailer)
    @gateway = gateway
    @mailer = mailer
  end

  def call(order)
    return :unpaid unless order.status == 'paid'

    response = @gateway.refund(order.charge_id, order.total)
    return :declined unless response.success?

    @mailer.refunded(order).deliver_later
    :refunded
  end

  def label(order) = order.reference
end
";

#[test]
fn a_double_has_the_answers_that_its_method_needs_and_one_let_for_each_that_varies() {
    let spec = specified("refund", REFUND).1;
    let order = "instance_double('Order', charge_id: 'alpha', status: status, total: 100)";
    assert_holds(&spec, &[order, "let(:status) { 'paid' }", "let(:status) { 'other' }", "response is not successful"]);
    assert_holds(&spec, &["instance_double('Gateway'), instance_double('Mailer')"]);
    assert!(!spec.contains("Struct.new"), "{spec}");
}

#[test]
fn commands_are_expected_where_they_are_sent_and_where_they_are_left_out() {
    let spec = specified("refund", REFUND).1;
    let sent = ["have_received(:refunded).with(order)", "expect(refunded).to have_received(:deliver_later)"];
    assert_holds(&spec, &sent);
    assert_holds(&spec, &["expect(gateway).not_to have_received(:refund)", "not_to have_received(:refunded)"]);
    assert!(!spec.contains("have_received(:charge_id)"), "{spec}");
}

#[test]
fn a_service_whose_new_is_private_is_called_through_its_class() {
    let source = "class Transfer
  private_class_method :new
  def self.call(*args) = new(*args).call

  def initialize(account, amount)
    @account = account
    @amount = amount
  end

  def call
    return :short if @account.balance < @amount

    @account.withdraw(@amount)
    :done
  end
end
";
    let spec = specified("transfer", source).1;
    assert_holds(&spec, &["described_class.call(account, amount)", "eq(:short)", "have_received(:withdraw).with(30)"]);
    assert!(!spec.contains("public_class_method"), "{spec}");
}

#[test]
fn a_class_that_hands_out_no_instance_gets_a_subclass_that_does() {
    let source = "class Printer
  private_class_method :new
  def self.run(text) = new.then { |printer| printer.public_send(text.empty? ? :blank : :line, text) }
  def blank(_) = ''
  def line(text) = text.strip
  def heading(level) = level > 3 ? :small : :large
end
";
    assert_holds(&specified("printer", source).1, &["{ public_class_method :new }", "eq(:small)", "eq(:large)"]);
}

#[test]
fn a_list_of_pages_has_a_last_one_and_a_retry_succeeds() {
    let source = "class Sync
  def all(client)
    items = []
    loop do
      page = client.list(items.size)
      items.concat(page[:items])
      break unless page[:more]
    end
    items.size > 1 ? :many : :few
  end

  def one(client, tries = 0)
    client.fetch_order(7)
  rescue IOError
    retry if (tries += 1) < 3
  end
end
";
    let spec = specified("sync", source).1;
    assert_holds(
        &spec,
        &["more: true }, {", "more: false })", "fails once and then succeeds", "raise(IOError, 'boom')"],
    );
    assert!(!spec.contains("receive(:loop)"), "{spec}");
}

#[test]
fn a_stand_in_may_lie_deep_inside_another() {
    let source = "class Packing
  def initialize(order) = @order = order
  def late = @order.lines.map { |line| line.product.stock.positive? ? :here : :late }
end
";
    assert_holds(
        &specified("packing", source).1,
        &["instance_double('Product', stock: ", "eq([:here])", "eq([:late])"],
    );
}

#[test]
fn a_double_is_not_named_for_a_class_that_rspec_loads() {
    let source = "class Weekly
  def run(mailer) = mailer.digest(1).deliver_now && :sent
end
";
    let spec = specified("weekly", source).1;
    assert_holds(&spec, &["instance_double('FakeDigest'", "eq(:sent)"]);
}

#[test]
fn an_exit_status_is_set_by_a_command_that_only_exits() {
    let source = "require 'English'
class Backup
  def verify(path)
    system('pg_restore', '--list', path)
    case $CHILD_STATUS.exitstatus
    when 0 then :ok
    when 127 then :missing
    else $CHILD_STATUS.to_s
    end
  end

  def idle? = Process.last_status.to_i.zero?
end
";
    let spec = specified("backup", source).1;
    assert_holds(&spec, &["when exit status is 127", "system('exit 127')", "eq(:missing)", "be(true)", "be(false)"]);
    assert!(!spec.contains("'pid "), "{spec}");
}

#[test]
fn an_inner_double_may_have_the_name_of_the_method_or_of_an_answer_that_varies() {
    let source = "class Office
  def notice(mailer)
    mailer.notice(1).deliver_later
    :sent
  end

  def charge(order)
    return :free if order.total.zero? || order.gift?
    return :blocked if order.account.locked?

    order.account.debit(order.total)
    :charged
  end
end
";
    let spec = specified("office", source).1;
    assert_holds(&spec, &["expect(notice).to have_received(:deliver_later)", "subject(:result) { office.notice("]);
    assert_holds(&spec, &["expect(account).to have_received(:debit).with(100)", "let(:gift) { true }"]);
    assert!(!spec.contains("stubbed_"), "{spec}");
}

#[test]
fn a_class_method_that_hands_on_all_its_arguments_is_given_those_of_the_constructor() {
    let source = "class Refund
  Success = Struct.new(:refund)

  def self.call(...) = new(...).call

  def initialize(payments:, gateway:)
    @payments = payments
    @gateway = gateway
  end

  def call
    payment = @payments.detect { |it| it.state == 'captured' }
    return :unpaid unless payment

    Success.new(@gateway.refund(payment.reference))
  end
end
";
    let spec = crate::scratch::specified("refund", source).1;
    assert_holds(
        &spec,
        &["described_class.call(payments: payments, gateway: gateway)", "have_received(:refund).with("],
    );
    assert!(!spec.contains("[nil]"), "{spec}");
}
