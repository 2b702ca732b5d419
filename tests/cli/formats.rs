//! Code that parses a format gets a text in it, from an argument, a file, a server or a command.

use crate::scratch::{Scratch, assert_holds, specified};

#[test]
fn a_table_has_the_columns_that_are_read() {
    let source = "require 'csv'
class Importer
  def roles(path)
    CSV.foreach(path, headers: true, col_sep: ';').map do |row|
      next :nameless unless row['email']

      row['role'] == 'admin' ? :admin : :member
    end
  end
end
";
    assert_holds(&specified("importer", source).1, &["email;role\\nada@example.com;admin", "eq([:nameless])"]);
}

#[test]
fn each_path_into_a_document_finds_something() {
    let source = "require 'rexml/document'
class Feed
  def titles(xml)
    REXML::Document.new(xml).elements.collect('rss/channel/item') do |item|
      item.attributes['draft'] == 'yes' ? :draft : item.elements['title']&.text
    end
  end
end
";
    assert_holds(&specified("feed", source).1, &["<rss><channel><item draft=\"yes\">", "<item><title>"]);
}

#[test]
fn what_is_decoded_is_written_as_the_call_that_encodes_it() {
    let source = "require 'json'
require 'zlib'
class Parcel
  def page(bytes) = JSON.parse(Zlib.gunzip(bytes))['page'] > 1 ? :later : :first
end
";
    assert_holds(&specified("parcel", source).1, &["Zlib.gzip(JSON.generate({ 'page' => 2 }))", "eq(:later)"]);
}

#[test]
fn a_signature_is_the_digest_of_what_it_signs() {
    let source = "require 'json'
require 'openssl'
class Webhook
  def initialize(secret) = @secret = secret

  def handle(payload, signature)
    return :forged unless OpenSSL.secure_compare(sign(payload), signature)

    JSON.parse(payload)['type'] == 'paid' ? :paid : :ignored
  end

  private

  def sign(text) = \"v1=#{OpenSSL::HMAC.hexdigest('SHA256', @secret, text)}\"
end
";
    let parts = ["format('v1=%s', OpenSSL::HMAC.hexdigest('SHA256', 'secret', payload))", "eq(:paid)"];
    assert_holds(&specified("webhook", source).1, &parts);
}

#[test]
fn a_body_has_the_lists_and_the_header_that_are_read() {
    let source = "require 'json'
require 'net/http'
class Repos
  def popular
    response = Net::HTTP.get_response(URI('https://example.com/repos'))
    return :limited if response['X-Remaining'] == '0'

    JSON.parse(response.body)['items'].map { |item| item['stars'] > 100 ? item['name'] : :small }
  end
end
";
    let spec = specified("repos", source).1;
    assert_holds(&spec, &["JSON.generate({ 'items' => [{ 'stars' => 101", "receive(:[]).and_return('0')"]);
    assert!(!spec.contains("have_received(:[])"), "{spec}");
}

#[test]
fn a_failure_says_what_went_wrong() {
    let source = "require 'json'
require 'net/http'
class Orders
  def state
    response = Net::HTTP.get_response(URI('https://example.com/orders'))
    return :fine if response.is_a?(Net::HTTPSuccess)

    error = JSON.parse(response.body)['error']
    error ? error['code'] : :silent
  end
end
";
    assert_holds(&specified("orders", source).1, &["Net::HTTPBadRequest.new", "{ 'error' => { 'code' =>"]);
}

#[test]
fn a_download_is_a_stream_or_an_error() {
    let source = "require 'json'
require 'open-uri'
class Places
  def first
    JSON.parse(URI.open('https://example.com/places').read)['places'].empty? ? :none : :some
  rescue OpenURI::HTTPError
    :unknown
  end
end
";
    assert_holds(&specified("places", source).1, &["StringIO.new(JSON.generate({ 'places' => [] }))", "eq(:unknown)"]);
}

#[test]
fn a_class_that_includes_httparty_is_not_stubbed_itself() {
    let library = "require 'net/http'
module HTTParty
  Response = Struct.new(:code, :parsed_response)
  class Request
    def initialize(path) = @path = path
    def perform = Net::HTTP.new('example.com').start { Response.new(200, {}) }
  end

  def self.included(base) = base.define_singleton_method(:get) { |path| Request.new(path).perform }
end
";
    let source = "require_relative '../vendor/httparty'
class Weather
  include HTTParty

  def feel
    response = self.class.get('/now')
    return :unknown if response.code == 404

    response.parsed_response['main']['temp'] > 25 ? :hot : :mild
  end
end
";
    let project = Scratch::with(&[("vendor/httparty.rb", library), ("lib/weather.rb", source)]);
    project.covered();
    let parts = ["allow(HTTParty::Request).to receive(:new)", "parsed_response: { 'main' => { 'temp' => 26 } }"];
    assert_holds(&project.read("spec/weather_spec.rb"), &parts);
}

#[test]
fn what_a_command_prints_is_searched() {
    let source = "require 'open3'
class Status
  def kind
    out, = Open3.capture2('git', 'status')
    out.start_with?('??') ? :untracked : :other
  end
end
";
    assert_holds(&specified("status", source).1, &["and_return(['??", "eq(:untracked)"]);
}

#[test]
fn a_parser_of_ruby_gets_a_text_that_it_accepts() {
    let source = "require 'ipaddr'
require 'time'
require 'uri'
class Visit
  def year(stamp) = Time.iso8601(stamp).utc.year > 2024 ? :later : :earlier
  def place(source) = IPAddr.new(source).loopback? ? :here : :away
  def guest(link) = URI(link).userinfo ? :named : :anonymous
end
";
    assert_holds(&specified("visit", source).1, &["eq(:later)", "'127.0.0.1'", "eq(:named)"]);
}

#[test]
fn seconds_that_are_compared_with_the_clock_are_days_from_it() {
    let source = "require 'json'
class Ticket
  def state(text) = JSON.parse(text)['until'] < Time.now.to_i ? :over : :running
end
";
    assert_holds(&specified("ticket", source).1, &["eq(:over)", "eq(:running)"]);
}

#[test]
fn a_switch_gets_a_value_from_its_list() {
    let source = "require 'optparse'
class Command
  def style(argv)
    style = :none
    OptionParser.new { |it| it.on('--as KIND', %w[brief wide]) { |kind| style = kind.nil? ? :odd : :given } }.parse(argv)
    style
  end
end
";
    assert_holds(&crate::scratch::partly_specified("command", source), &["--as", "eq(:given)"]);
}

#[test]
fn each_selector_finds_something_in_html_and_in_xml() {
    let source = "require 'nokogiri'
class Scraper
  def prices(html) = Nokogiri::HTML(html).css('li.product').map { |it| it.at_css('.price') ? :priced : :free }
  def state(xml) = Nokogiri::XML(xml).at_css('order[kind=gift] > note') ? :noted : :bare
end
";
    let parts = ["<li class=product><div class=price>", "<order kind=\"gift\"><note>"];
    assert_holds(&specified("scraper", source).1, &parts);
}

#[test]
fn a_body_that_the_code_parses_is_a_text_though_another_is_read_as_a_hash() {
    let library = "require 'socket'
module Excon
  Response = Struct.new(:status, :body)
  def self.get(_url) = TCPSocket.new('127.0.0.1', 7243)
end
";
    let source = "require 'json'
require_relative '../vendor/excon'
class Stock
  def level = JSON.parse(Excon.get('https://example.com/stock').body)['count'] > 3 ? :high : :low
  def title(message) = message.body['title']
end
";
    let project = Scratch::with(&[("vendor/excon.rb", library), ("lib/stock.rb", source)]);
    project.covered();
    assert_holds(&project.read("spec/stock_spec.rb"), &["body: JSON.generate({ 'count' => 4 })"]);
}

#[test]
fn what_is_unpacked_is_written_as_the_call_that_packs_it() {
    let source = "module Frame
  def self.kind(bytes)
    magic, version = bytes.unpack('nC')
    return :foreign unless magic == 0xCAFE

    version == 77 ? :current : :old
  end
end
";
    assert_holds(&specified("frame", source).1, &["[51_966, 77, 'hello world'].pack('nCa*')", "eq(:current)"]);
}

#[test]
fn what_the_code_unmarshals_is_dumped() {
    let source = "class Jar
  def open(text) = Marshal.load(text).empty? ? :empty : :filled
end
";
    assert_holds(&specified("jar", source).1, &["Marshal.dump(", "eq(:filled)"]);
}

#[test]
fn a_text_gets_a_first_field_with_the_sign_that_the_code_splits_at() {
    let source = r"class Service
  def self.port(line)
    _, rest = line.split(/:/, 2)
    return :bare unless rest

    options = rest.split(',').to_h { |option| option.partition('=').values_at(0, 2) }
    options['port'].to_i.positive? ? :open : :shut
  end
end
";
    assert_holds(&specified("service", source).1, &["port=", "eq(:open)"]);
}

#[test]
fn a_table_has_the_columns_that_a_list_requires_and_may_have_a_row_twice() {
    let source = "require 'csv'
class Import
  REQUIRED = %w[email nickname].freeze

  def call(text)
    table = CSV.parse(text, headers: true)
    return :incomplete if (REQUIRED - table.headers.to_a).any?

    emails = table.map { |row| row['email'] }
    emails.uniq == emails ? :clean : :repeated
  end
end
";
    assert_holds(&specified("import", source).1, &["email,nickname", "eq(:repeated)"]);
}

#[test]
fn an_encoded_document_may_be_the_middle_of_a_token() {
    let source = "require 'base64'
require 'json'
module Token
  def self.role(token)
    _, payload, = token.split('.')
    JSON.parse(Base64.urlsafe_decode64(payload))['admin'] ? :admin : :user
  end
end
";
    assert_holds(&specified("token", source).1, &["format('head.%s.tail', Base64.urlsafe_encode64(JSON.generate("]);
}
