# frozen_string_literal: true

require "logger"
require "rails"
require "action_controller/railtie"
require_relative "helper"

class RailsTest < Minitest::Test
  include Sender
  extend Sender

  class Shop < Rails::Application
    config.root = __dir__
    config.eager_load = false
    config.logger = Logger.new(nil)
    config.secret_key_base = "test"
    config.hosts.clear
    def secret_key_base = config.secret_key_base
  end

  class OrdersController < ActionController::API
    use Waxmark::RackMiddleware, RailsTest.receiver
    rescue_from(KeyError) { head :internal_server_error }

    def create
      raise KeyError if params[:fail]

      render plain: "#{request.env["waxmark"].event_id} #{params[:event_id]}"
    end
  end

  Shop.initialize!
  Shop.routes.draw do
    post "/orders" => OrdersController.action(:create)
    post "/echo" => Waxmark::RackApp.new(RailsTest.verifier) { |verified| [200, {}, [verified.body]] }
    post "/failing" => Waxmark::RackApp.new(RailsTest.receiver { raise "the handler failed" })
  end

  def post(path, body, type = "application/json", signed: body)
    env = { input: body.b, "CONTENT_TYPE" => type, "HTTP_X_WEBHOOK_SIGNATURE" => signature(signed) }
    Rack::MockRequest.new(Shop).post(path, env).then { [_1.status, _1.body.b] }
  end

  def test_a_route_gets_the_raw_bytes
    AWKWARD_BODIES.each { |type, body| assert_equal [200, body.b], post("/echo", body, type) }
    assert_equal [500, 500], Array.new(2) { post("/failing", BODY).first }
  end

  def test_a_controller_runs_until_it_succeeds
    %w[/orders /orders/ /orders.json].each { assert_equal [401, "rejected"], post(_1, "{}", signed: BODY) }
    assert_equal [500, ""], post("/orders?fail=1", BODY)
    assert_equal [[200, "evt_private evt_private"], [200, "duplicate"]], Array.new(2) { post("/orders", BODY) }
  end

  def test_rails_own_types_are_taken
    request = ActionDispatch::Request.new("HTTP_X_WEBHOOK_SIGNATURE" => signature)
    now = 6.minutes.from_now.in_time_zone("Tokyo")
    assert_in_delta 360, verifier(tolerance: 10.minutes).verify(BODY, request.headers, now:).skew, 60
    assert_equal 90, Waxmark::Receiver.new(verifier, store: sqlite, namespace: :orders, lease: 90.seconds).lease
  end
end
