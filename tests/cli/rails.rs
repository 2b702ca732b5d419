//! `generate` on a small Rails application, with real Rails and a real database.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::scratch::{Scratch, assert_holds, column};

const LOAD_SCHEMA: &str = "load 'db/schema.rb'
User.create!(email: 'seeded@example.com', password: 'correct-horse').orders.create!(title: 'Seeded')";
const PRINT_ROWS: &str = "database = ActiveRecord::Base.connection
database.tables.sort.each { |table| p [table, database.select_rows(%(SELECT * FROM #{table} ORDER BY 1))] }";
const COUNT_BRANCHES: &str = "require 'coverage'
Coverage.start(branches: true)
at_exit do
  Rails.application.eager_load!
  files = Coverage.result.select { |path, _| path.start_with?(File.realpath('app')) }.values
  counts = files.flat_map { |file| file[:branches].values.flat_map(&:values) }
  File.write('tmp/branches', %(#{counts.count(&:positive?)} #{counts.size}))
end
";
const HELPER: &str = "spec/rails_helper.rb";
const DATABASES: &str = "config/database.yml";

pub fn shop() -> Scratch {
    Scratch::copy_of("tests/fixtures/shop")
}

pub fn migrated(shop: Scratch) -> Scratch {
    in_rails(&shop, LOAD_SCHEMA);
    shop
}

fn in_rails(shop: &Scratch, ruby: &str) -> String {
    let output = shop.command("ruby", "-r ./config/environment -e").arg(ruby).env("RAILS_ENV", "test").output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Generates the whole suite, and checks that it is green, takes 90% of the branches and leaves the rows alone.
fn assert_covered(shop: &Scratch) {
    let rows = in_rails(shop, PRINT_ROWS);
    assert_holds(&rows, &["seeded@example.com"]);
    let report = shop.json("generate");
    assert_eq!(column(&report["diagnostics"], "message"), [""; 0]);

    shop.write("tmp/count.rb", COUNT_BRANCHES);
    shop.write(".rspec", "--require ./tmp/count\n--require spec_helper\n");
    assert_eq!(shop.green(), report["summary"]["examples"]);
    let counts: Vec<usize> = shop.read("tmp/branches").split(' ').map(|count| count.parse().unwrap()).collect();
    assert!(counts[1] > 20 && counts[0] * 10 >= counts[1] * 9, "{counts:?}: {report}");
    assert_eq!(in_rails(shop, PRINT_ROWS), rows);

    let requests = shop.files("spec/requests").into_values().collect::<String>();
    let routes = ["GET /orders'", "GET /orders/:id'", "POST /orders'", "PATCH /orders/:id'", "DELETE /orders/:id'"];
    assert_holds(&requests, &routes);
    assert_holds(&requests, &["sign_in(current_user)", "when no one is signed in", "have_http_status(:not_found)"]);
    assert_holds(&requests, &["change(Order, :count).by(1)", "have_enqueued_job(ReceiptJob)"]);
    assert_holds(&requests, &["have_http_status(:payment_required)", "redirect_to(order_path(order))"]);
}

#[test]
fn covers_an_application_on_sqlite_and_leaves_its_databases_alone() {
    let shop = migrated(shop());
    fs::copy(shop.path("db/test.sqlite3"), shop.path("db/development.sqlite3")).unwrap();
    let development = fs::read(shop.path("db/development.sqlite3")).unwrap();
    assert_covered(&shop);
    assert!(fs::read(shop.path("db/development.sqlite3")).unwrap() == development);

    assert_holds(&shop.files("spec/requests").into_values().collect::<String>(), &["'id' => order.id"]);
    let guards = ["\n    context 'when the user is signed in' do", "\n      context 'and the record exists' do"];
    assert_holds(&shop.files("spec/requests").into_values().collect::<String>(), &guards);
    let payment = shop.read("spec/services/payment_service_spec.rb");
    assert_holds(&payment, &["allow(CardGateway).to receive(:charge).and_return(false)"]);
    assert_holds(&payment, &["create(:order, :"]);
    let order = shop.read("spec/models/order_spec.rb");
    assert_holds(&order, &["expect(unsettled).not_to include(described_class.last)"]);
    assert_holds(&order, &["Title can't be blank", "Tracking code can't be blank"]);
    assert_holds(&order, &["change(order, :coupon)", "travel_to(", "build_stubbed(:order", "create(:order"]);
    assert_holds(&shop.read("spec/factories/line_items.rb"), &["association :order", "sku { 'ABC' }"]);
    assert_holds(&shop.read("spec/jobs/receipt_job_spec.rb"), &["change(ActionMailer::Base.deliveries, :size)"]);
    assert_holds(&shop.read("spec/mailers/order_mailer_spec.rb"), &["described_class.receipt(order)", "user.email"]);
    assert_holds(&shop.read("spec/mailers/order_mailer_spec.rb"), &["(receipt.decoded).to include('Thank you.')"]);
}

/// A PostgreSQL server that listens only on a socket in its own folder.
struct Server(TempDir);

impl Server {
    fn start() -> Self {
        let server = Self(TempDir::new().unwrap());
        fs::set_permissions(server.0.path(), fs::Permissions::from_mode(0o777)).unwrap();
        let options = format!("-k {} -c listen_addresses= -c fsync=off", server.folder());
        assert!(server.run("initdb", &["-D", "data", "-U", "shop", "-A", "trust", "-E", "UTF8", "--no-sync"]));
        assert!(server.run("pg_ctl", &["-D", "data", "-l", "log", "-o", &options, "-w", "start"]));
        assert!(server.run("createdb", &["-h", server.folder(), "-U", "shop", "shop_test"]));
        server
    }

    fn folder(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    /// Debian keeps these programs off the path, and they refuse to run as root.
    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        let script = r#"PATH=$PATH:$(echo /usr/lib/postgresql/*/bin | tr ' ' :)
            if [ "$(id -u)" = 0 ]; then exec setpriv --reuid postgres --regid postgres --clear-groups "$@"; fi
            exec "$@""#;
        let mut command = Command::new("sh");
        command.args(["-c", script, "sh", program]).args(arguments).current_dir(self.folder());
        let output = command.env_remove("PGPORT").output().unwrap();
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        output.status.success()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.run("pg_ctl", &["-D", "data", "-m", "immediate", "stop"]);
    }
}

#[test]
fn covers_an_application_on_postgresql() {
    let (server, shop) = (Server::start(), shop());
    let settings = format!("test:\n  adapter: postgresql\n  host: {}\n  username: shop\n", server.folder());
    shop.write(DATABASES, &format!("{settings}  database: shop_test\n"));
    assert_covered(&migrated(shop));
}

/// A MariaDB server that listens only on a socket in its own folder.
struct MySql(Child, TempDir);

impl MySql {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let script = r#"PATH=$PATH:/usr/sbin; options="--no-defaults --datadir=$PWD/data --user=$(id -un)"
            mariadb-install-db $options --skip-test-db >log 2>&1 && mkdir data/shop_test &&
            exec mariadbd $options --socket=$PWD/socket --skip-networking --skip-grant-tables >>log 2>&1"#;
        let mut server = Self(Command::new("sh").args(["-c", script]).current_dir(&folder).spawn().unwrap(), folder);
        while !server.1.path().join("socket").exists() {
            assert!(server.0.try_wait().unwrap().is_none(), "{:?}", fs::read_to_string(server.1.path().join("log")));
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        server
    }
}

impl Drop for MySql {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn uses_fixtures_on_mysql_and_leaves_its_rows_alone() {
    let (server, shop) = (MySql::start(), shop());
    let socket = server.1.path().join("socket");
    shop.write(
        DATABASES,
        &format!("test:\n  adapter: mysql2\n  socket: {}\n  database: shop_test\n", socket.display()),
    );
    fs::remove_dir_all(shop.path("spec/factories")).unwrap();
    shop.write(
        "config/application.rb",
        &shop.read("config/application.rb").replace("require 'factory_bot_rails'\n", ""),
    );
    shop.write(HELPER, &(shop.read(HELPER) + "RSpec.configuration.fixture_path = 'spec/fixtures'\n"));
    shop.write("spec/fixtures/users.yml", "ada:\n  email: ada@example.com\n  shoe_size: 5\n");
    shop.write(
        "spec/fixtures/orders.yml",
        "waiting:\n  user: ada\n  title: Rake\nsettled:\n  user: ada\n  title: Hoe\n  status: paid\n",
    );
    let shop = migrated(shop);
    assert_holds(&refusal(&shop), &["its fixtures do not load", "shoe_size"]);
    shop.write("spec/fixtures/users.yml", "ada:\n  email: ada@example.com\n  encrypted_password: none\n");
    let rows = in_rails(&shop, PRINT_ROWS);
    shop.done("generate app/models/order.rb");
    assert_eq!(in_rails(&shop, PRINT_ROWS), rows);
    let parts = ["fixtures :all", "orders(:waiting)", "raises InvalidTransition", "Title can't be blank"];
    assert_holds(&shop.read("spec/models/order_spec.rb"), &parts);
    assert!(shop.green() > 10);
    in_rails(&shop, "ActiveRecord::Base.connection.create_table(:notes, options: 'ENGINE=MyISAM')");
    assert_holds(&refusal(&shop), &["the table notes is not InnoDB"]);
}

#[test]
fn builds_records_with_neither_factory_bot_nor_fixtures() {
    let shop = shop();
    fs::remove_dir_all(shop.path("spec/factories")).unwrap();
    let application = shop.read("config/application.rb").replace("require 'factory_bot_rails'\n", "");
    shop.write("config/application.rb", &application);
    let shop = migrated(shop);
    shop.done("generate app/models/order.rb");
    let parts = ["include SpecRecords", "create(:order, status: 'paid')", "raises InvalidTransition"];
    assert_holds(&shop.read("spec/models/order_spec.rb"), &parts);
    let edited = shop.read("spec/records/orders.rb").replace("title {", "coupon { 'MINE' }\n    title {");
    assert_holds(&edited, &["SpecRecords.define", "association :user", "MINE"]);
    assert!(shop.green() > 10);

    fs::remove_dir_all(shop.path("spec/models")).unwrap();
    shop.write("spec/records/orders.rb", &edited);
    shop.done("generate app/controllers");
    assert_eq!(shop.read("spec/records/orders.rb"), edited);
    assert_holds(&shop.files("spec/requests").into_values().collect::<String>(), &["change(Order, :count).by(1)"]);
    assert!(shop.green() > 10);
}

#[test]
fn validations_are_matchers_with_shoulda_and_a_missing_trait_is_noted() {
    let shop = migrated(shop());
    let integration = "require 'shoulda/matchers'
Shoulda::Matchers.configure { |all| all.integrate { |with| [with.test_framework(:rspec), with.library(:rails)] } }
FactoryBot.automatically_define_enum_traits = false
";
    shop.write(HELPER, &(shop.read(HELPER) + integration));
    shop.write(
        "spec/factories/orders.rb",
        "FactoryBot.define do\n  factory :order do\n    user\n    title { 'Rake' }\n  end\nend\n",
    );
    shop.done("generate app/models/order.rb");
    let spec = shop.read("spec/models/order_spec.rb");
    assert_holds(&spec, &["validate_presence_of(:title)", "validate_length_of(:title).is_at_most(40)"]);
    assert!(spec.contains("Tracking code can't be blank") && !spec.contains("Title can't be blank"), "{spec}");
    let metadata: String = shop.files("tmp").into_values().collect();
    assert_holds(&metadata, &["test_implementer: the factory :order has no trait :"]);
    shop.green();
}

#[test]
fn pins_nothing_that_holds_only_where_whenwith_runs_it() {
    let shop = migrated(shop());
    let source = "class Probe
  def self.steady = 'steady'
  KINDS = []
  def self.clear_cache = nil
  def self.enlist = (KINDS << :kind) && 'enlisted'
  def self.equip = Payment.define_singleton_method(:equipped?) { true } && 'equipped'
  def self.chatty? = Rails.logger.debug?
  def self.models = ApplicationRecord.descendants.map(&:name)
  def self.reroute = (ReceiptJob.queue_adapter = :inline) && 'rerouted'
end
";
    shop.write("app/services/probe.rb", source);
    shop.done("generate app/services/probe.rb");
    let spec = shop.read("spec/services/probe_spec.rb");
    assert_holds(&spec, &["eq('steady')"]);
    assert!(
        ["be(false)", "LineItem", "rerouted", "equipped", "enlisted"].iter().all(|text| !spec.contains(text)),
        "{spec}"
    );
    shop.green();
}

#[test]
fn a_class_in_the_file_of_another_is_described_and_that_file_is_required() {
    let shop = migrated(shop());
    let source = "class Shelf; end
class Bracket
  def initialize(width) = @width = width
  def kind = @width > 40 ? 'heavy' : 'light'
end
";
    shop.write("app/models/shelf.rb", source);
    shop.write("app/services/fitter.rb", "class Fitter\n  def self.spare = Bracket.new(12)\nend\n");
    shop.done("generate app/models/shelf.rb app/services/fitter.rb");
    assert_holds(&shop.read("spec/models/shelf_spec.rb"), &["RSpec.describe Bracket", "eq('heavy')", "eq('light')"]);
    for spec in ["spec/models/shelf_spec.rb", "spec/services/fitter_spec.rb"] {
        assert_holds(&shop.read(spec), &["require_relative '../../app/models/shelf'", "Bracket"]);
        assert!(shop.command("rspec", spec).output().unwrap().status.success(), "{}", shop.read(spec));
    }
}

#[test]
fn a_bulk_delete_gets_a_row_to_delete() {
    let shop = migrated(shop());
    let method = "
  def forget
    Order.where('user_id = ?', id).delete_all
    :forgotten
  end
end
";
    shop.write("app/models/user.rb", &shop.read("app/models/user.rb").replace("\nend\n", method));
    shop.done("generate app/models/user.rb");
    assert_holds(&shop.read("spec/models/user_spec.rb"), &["eq(:forgotten)", "change(Order, :count).by(-1)"]);
    shop.green();
}

#[test]
fn conditions_get_the_rows_the_attributes_and_the_privileges_that_they_read() {
    let shop = migrated(shop());
    let source = "class Desk
  def self.trace(code)
    order = Order.find_by(tracking_code: code)
    order ? order.title : 'unknown'
  end

  def self.reopen(number) = Order.find_by(id: number) ? 'reopened' : 'gone'
  def self.menu(user) = user.admin? ? 'everything' : 'orders'

  def self.perk(order)
    case order.coupon
    when 'SPRING' then 'flowers'
    when 'WINTER' then 'gloves'
    else 'nothing'
    end
  end
end
";
    shop.write("app/services/desk.rb", source);
    let summary = &shop.json("generate app/services/desk.rb")["summary"];
    let spec = shop.read("spec/services/desk_spec.rb");
    assert_eq!(summary["branches_reached"], summary["branches"], "{spec}");
    assert_holds(&spec, &["eq('reopened')", "eq('everything')", "eq('flowers')", "eq('gloves')"]);
    shop.green();
}

#[test]
fn drafted_sequences_never_collide_and_their_order_is_not_pinned() {
    let shop = shop();
    let tables = "  create_table(:contacts) { |t| t.string :email }
  create_table(:invitations) { |t| t.string :email }
  create_table(:labels) { |t| [t.string(:type), t.string(:title)] }
  create_table :payments";
    shop.write("db/schema.rb", &shop.read("db/schema.rb").replace("  create_table :payments", tables));
    let unique = |name: &str| format!("ApplicationRecord\n  validates :{name}, presence: true, uniqueness: true");
    let models = [
        ("contact", "Contact", unique("email")),
        ("invitation", "Invitation", unique("email")),
        ("label", "Label", unique("title")),
        ("gift_label", "GiftLabel", "Label\n  def precedes?(other_gift_label) = title < other_gift_label.title".into()),
    ];
    for (name, class, body) in &models {
        let source = format!("class {class} < {body}\n  def stored_as_{name}? = self.class.exists?(id)\nend\n");
        shop.write(&format!("app/models/extra/{name}.rb"), &source);
    }
    let initializer = "Rails.autoloaders.main.collapse(Rails.root.join('app/models/extra'))\n";
    shop.write("config/initializers/extra.rb", initializer);
    let shop = migrated(shop);
    shop.done("generate app/models/extra");
    let factories: String = shop.files("spec/factories").into_values().collect();
    let texts = ["contact#{n}@example.com", "invitation#{n}@example.com", "\"Title #{n}", "Gift label title #{n}"];
    assert_holds(&factories, &texts);
    // The ninth and tenth of a sequence sort the other way.
    let eight =
        "RSpec.configure { |it| it.before { FactoryBot.rewind_sequences; FactoryBot.build_list(:gift_label, 8) } }\n";
    shop.write(HELPER, &(shop.read(HELPER) + eight));
    shop.green();
}

#[test]
fn every_worker_hears_what_the_kernel_denied_and_their_number_changes_no_byte() {
    let shop = migrated(shop());
    let method = |name: &str| {
        format!(
            "  def self.{name}\n    Zlib::GzipWriter.open('{name}.gz', &:close)\n  rescue SystemCallError\n    :refused\n  end\n"
        )
    };
    let methods = ["daily", "weekly", "monthly", "yearly"].map(method).concat();
    shop.write("app/services/archive.rb", &format!("require 'zlib'\nclass Archive\n{methods}end\n"));
    let specs = ["1", "2"].map(|jobs| {
        let report = shop.json(&format!("generate app/models/order.rb app/services/archive.rb --jobs {jobs}"));
        assert_eq!(report.to_string().matches("it calls kernel.openat").count(), 4, "{report}");
        let spec = shop.read("spec/models/order_spec.rb");
        fs::remove_dir_all(shop.path("spec/models")).unwrap();
        fs::remove_file(shop.path(".whenwith.lock")).unwrap();
        fs::remove_dir_all(shop.path("spec/support")).unwrap();
        spec
    });
    assert_eq!(specs[0], specs[1]);
}

#[test]
fn the_test_level_says_how_records_are_made() {
    let shop = migrated(shop());
    for (level, used, unused) in [("unit", "build_stubbed(", "create("), ("integration", "create(", "build_stubbed(")] {
        shop.done(&format!("generate app/helpers --test-level {level}"));
        let spec = shop.read("spec/helpers/orders_helper_spec.rb");
        assert!(spec.contains(used) && !spec.contains(unused), "{level}: {spec}");
        fs::remove_dir_all(shop.path("spec/helpers")).unwrap();
    }
}

fn refusal(shop: &Scratch) -> String {
    let before = shop.files("spec");
    let outcome = shop.run("generate");
    assert_eq!(outcome.code, 2, "{outcome:?}");
    assert_eq!(shop.files("spec"), before);
    outcome.stderr
}

#[test]
fn an_application_that_cannot_boot_gets_its_own_error_and_a_remedy() {
    let shop = shop();
    shop.write("config/initializers/cards.rb", "\nCardVault.connect\n");
    let parts = ["uninitialized constant CardVault", "config/initializers/cards.rb:2", "bin/rails runner -e test"];
    assert_holds(&refusal(&shop), &parts);
}

#[test]
fn pending_migrations_are_reported_and_not_run() {
    let shop = migrated(shop());
    shop.write("db/migrate/2_add_notes.rb", "class AddNotes < ActiveRecord::Migration[6.1]\nend\n");
    let database = fs::read(shop.path("db/test.sqlite3")).unwrap();
    assert_holds(&refusal(&shop), &["Migrations are pending", "help: run `bin/rails db:migrate RAILS_ENV=test`"]);
    assert!(fs::read(shop.path("db/test.sqlite3")).unwrap() == database);
}

#[test]
fn a_test_database_that_another_environment_uses_is_refused() {
    for environment in ["development", "production"] {
        let shop = shop();
        let database = "  adapter: sqlite3\n  database:";
        shop.write(DATABASES, &format!("{environment}:\n{database} ./db/one.db\ntest:\n{database} db/one.db\n"));
        assert_holds(&refusal(&shop), &[&format!("is also the {environment} database"), "of its own"]);
    }
}

#[test]
fn a_service_gets_the_formats_that_it_parses() {
    let shop = migrated(shop());
    let source = "class Intake
  def self.kind(text) = JSON.parse(text).dig('order', 'state') == 'paid' ? :paid : :open

  def self.large
    body = Net::HTTP.get(URI('https://example.com/orders'))
    JSON.parse(body).map { |order| order['total'] > 100 ? :large : :small }
  end
end
";
    shop.write("app/services/intake.rb", &format!("require 'net/http'\n{source}"));
    shop.done("generate app/services/intake.rb");
    let parts = ["JSON.generate({ 'order' => { 'state' => 'paid' } })", "JSON.generate([{ 'total' => 101 }])"];
    assert_holds(&shop.read("spec/services/intake_spec.rb"), &parts);
    shop.green();
}

#[test]
fn a_service_gets_a_double_of_the_client_that_it_makes_and_the_default_of_its_constant() {
    let (shop, library) = (migrated(shop()), Scratch::with(&[("depot.rb", crate::clients::DEPOT)]));
    let source = "class Stock
  PLENTY = Integer(ENV.fetch('STOCK_PLENTY', 100))

  def initialize = @client = Depot::Client.new
  def level(key) = @client.stock_of(key) > PLENTY ? :high : :low
end
";
    shop.write("app/services/stock.rb", &format!("require '{}'\n{source}", library.path("depot").display()));
    shop.done("generate app/services/stock.rb");
    let parts = ["instance_double(Depot::Client, stock_of: 101)", "stub_const('Stock::PLENTY', 100)"];
    assert_holds(&shop.read("spec/services/stock_spec.rb"), &parts);
    shop.green();
}
