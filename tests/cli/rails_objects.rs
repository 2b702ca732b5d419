//! The objects around a Rails application's models: services, policies, forms, helpers, and plain Ruby.

use crate::rails::{migrated, shop};
use crate::scratch::{Scratch, assert_holds};

/// Generates for these new files alone, and checks that the specs are green and take every branch.
fn specs_for(shop: &Scratch, files: &[(&str, &str)]) -> String {
    files.iter().for_each(|(path, source)| shop.write(path, source));
    let paths: Vec<&str> = files.iter().map(|(path, _)| *path).collect();
    let summary = &shop.json(&format!("generate {}", paths.join(" ")))["summary"];
    let specs: String = shop.files("spec").into_values().collect();
    assert_eq!(summary["branches_reached"], summary["branches"], "{summary}\n{specs}");
    assert_eq!(shop.green(), summary["examples"]);
    specs
}

#[test]
fn a_service_gets_rows_that_are_tied_to_what_it_is_built_from() {
    let claim = "class Claim
  def initialize(code:, actor:)
    @code = code
    @actor = actor
  end

  def call
    order = Order.find_by(tracking_code: @code)
    return :unknown unless order
    return :foreign unless order.user == @actor
    return :late if order.due_on && order.due_on < 90.days.ago

    order.update!(title: 'Claimed')
    :claimed
  end
end
";
    let policy = "class OrderPolicy
  def initialize(record) = @record = record
  def refund? = @record.payments.count > 2 ? false : true
  def label = @record.title.length > 20 ? :long : :short
end
";
    let files = [("app/services/claim.rb", claim), ("app/policies/order_policy.rb", policy)];
    let shop = migrated(shop());
    let specs = specs_for(&shop, &files);
    assert_holds(&shop.done("explain Claim#call"), &["own_actor = create(:user)", "actor: own_actor)"]);
    let parts = ["user: actor)", "when order is not found", "expect(Order.last.title).to eq('Claimed')"];
    assert_holds(&specs, &parts);
    assert_holds(&specs, &["3.times { create(:payment, order: record) }", "title: 'a' * 21"]);
    assert!(!specs.contains("have_attributes(call:"), "{specs}");
}

#[test]
fn a_form_a_presenter_a_query_and_a_helper_get_what_rails_gives_them() {
    let form = "class Enquiry
  include ActiveModel::Model
  attr_accessor :email, :urgent
  validates :email, presence: true

  def queue
    return unless valid?

    urgent ? :first : :last
  end
end
";
    let intake = "class Intake
  def title(params) = params.require(:order).permit(:title)[:title].upcase
  def remote(order, payload) = order.title + payload.fetch(:remote_id).upcase
  def name_of(file) = file.original_filename.upcase
end
";
    let presenter = "class OrderPresenter < SimpleDelegator
  def offer = coupon == 'HALF' ? 'Half price' : 'Full price'
end
";
    let query = "class OrdersQuery
  def call(filters) = filters[:coupon] ? Order.where(coupon: filters[:coupon]) : Order.all
end
";
    let helper = "module LinksHelper
  def door = current_user ? link_to('Orders', orders_path) : tag.b('Sign in')
end
";
    let files = [
        ("app/forms/enquiry.rb", form),
        ("app/services/intake.rb", intake),
        ("app/presenters/order_presenter.rb", presenter),
        ("app/queries/orders_query.rb", query),
        ("app/helpers/links_helper.rb", helper),
    ];
    let shop = migrated(shop());
    let specs = specs_for(&shop, &files);
    assert_holds(&specs, &["described_class.new(email: ", "ActionController::Parameters.new({ order: { title: "]);
    assert_holds(&specs, &["Rack::Test::UploadedFile.new(", "{ remote_id: '", "(:order, coupon: 'HALF')"]);
    assert_holds(&specs, &["type: :helper", "{ helper.door }", "eq('<b>Sign in</b>')"]);
    assert_holds(
        &shop.read("spec/queries/orders_query_spec.rb"),
        &["create(:order)", "{ coupon: 'Coupon' }", "include(Order.last)"],
    );
    assert!(!specs.contains("instance_double") && !specs.contains("have_received"), "{specs}");
}

#[test]
fn a_factory_gets_past_an_error_of_the_whole_record_and_its_dates_stay_in_order() {
    let shop = shop();
    let table = "  create_table :stays do |t|
    t.string :email
    t.string :phone
    t.string :note
    t.date :starts_on, null: false
    t.date :ends_on, null: false
  end

  create_table :payments";
    shop.edit("db/schema.rb", "  create_table :payments", table);
    let stay = "class Stay < ApplicationRecord
  validate :reachable, :in_order
  before_create :greet

  def self.next = first.then { |stay| stay.starts_on > Date.current + 30 ? :far : :near }

  private

  def reachable = (errors.add(:base, 'needs an email or a phone') if email.blank? && phone.blank?)
  def in_order = (errors.add(:ends_on, 'is too early') if ends_on <= starts_on)
  def greet = (self.note = 'Welcome' if note.blank?)
end
";
    let specs = specs_for(&migrated(shop), &[("app/models/stay.rb", stay)]);
    assert_holds(&specs, &["sequence(:email)", "eq(['needs an email or a phone'])", "eq(['Ends on is too early'])"]);
    assert_holds(&specs, &["create(:stay, ends_on: Date.new(2025, 9, 25), starts_on: Date.new(2025, 9, 20))"]);
    assert!(!specs.contains("phone {"), "{specs}");
}

#[test]
fn an_action_is_tried_by_a_user_who_may_not_and_its_message_is_pinned() {
    let shop = shop();
    shop.edit("config/routes.rb", "  devise_for :users", "  devise_for :users\n  post 'sweep', to: 'sweeps#create'");
    let controller = "class SweepsController < ApplicationController
  before_action :authenticate_user!, :require_admin

  def create = redirect_to(orders_path, notice: 'Swept')

  private

  def require_admin = (redirect_to(orders_path, alert: 'Admins only') unless current_user.admin?)
end
";
    let specs = specs_for(&migrated(shop), &[("app/controllers/sweeps_controller.rb", controller)]);
    assert_holds(&specs, &["flash[:notice]).to eq('Swept')", "the user lacks permission", "eq('Admins only')"]);
    assert!(!specs.contains("You need to sign in"), "{specs}");
}

#[test]
fn plain_ruby_in_an_application_gets_the_search_that_a_library_gets() {
    let limiter = "class Limiter
  def initialize = @hits = []

  def allow?(client)
    return false if @hits.size >= 10

    @hits << client
    true
  end

  def self.stamp(label) = label ? Time.now.utc.hour : 0
end
";
    let specs = specs_for(&migrated(shop()), &[("app/services/limiter.rb", limiter)]);
    assert_holds(&specs, &["10.times { limiter.allow?(", "travel_to(", "eq(12)"]);
}

#[test]
fn a_user_who_is_only_shown_less_is_not_said_to_lack_permission() {
    let shop = shop();
    shop.edit("config/routes.rb", "  devise_for :users", "  devise_for :users\n  get 'menu', to: 'menus#show'");
    let controller = "class MenusController < ApplicationController
  before_action :authenticate_user!

  def show = render(plain: %w[orders staff].select { |page| page == 'orders' || current_user.admin? }.join(' '))
end
";
    let specs = specs_for(&migrated(shop), &[("app/controllers/menus_controller.rb", controller)]);
    assert_holds(&specs, &["create(:user)", "admin"]);
    assert!(!specs.contains("permission"), "{specs}");
}

#[test]
fn what_a_concern_defines_as_it_is_included_is_described_on_its_model() {
    let concern = "module Headed
  extend ActiveSupport::Concern

  included do
    def heading = title == 'Draft' ? 'Untitled' : title
    def self.titled(title) = title ? where(title: title).count : 0
  end
end
";
    let shop = migrated(shop());
    let model = shop.read("app/models/order.rb");
    shop.write(
        "app/models/order.rb",
        &model.replacen("ApplicationRecord\n", "ApplicationRecord\n  include Headed\n", 1),
    );
    let specs = specs_for(&shop, &[("app/models/concerns/headed.rb", concern)]);
    assert_holds(
        &specs,
        &["RSpec.describe Headed", "build_stubbed(:order, title: 'Draft')", "eq('Untitled')", "Order.titled(title)"],
    );
}

#[test]
fn a_time_zone_is_put_back_and_what_the_support_file_resets_is_left_to_that() {
    let source = "class Traveller
  def arrive(east) = (Time.zone = east ? 'Tokyo' : 'Hawaii').upcase
  def post = (ActionMailer::Base.deliveries << 'card').last.upcase
end
";
    let specs = specs_for(&migrated(shop()), &[("app/services/traveller.rb", source)]);
    assert_holds(&specs, &["original = Time.zone", "Time.zone = original", "eq('CARD')"]);
    assert!(!specs.contains("deliveries.replace"), "{specs}");
}
