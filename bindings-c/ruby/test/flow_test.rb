# frozen_string_literal: true

require "redis"
require_relative "helper"

# Runs the scenario file that every language shares.
class FlowTest < Minitest::Test
  FLOWS = JSON.load_file("#{Sender::ROOT}/tests/flows/scenarios.json", symbolize_names: true)
  StoreDown = Class.new(StandardError)
  HandlerFailed = Class.new(StandardError)

  NotingStore = Struct.new(:real, :fails, :calls, :tokens) do
    %w[claim complete release].each do |name|
      define_method(name) do |key, token, *rest|
        calls << [name, key, *rest]
        tokens << token
        name == fails ? raise(StoreDown) : real.public_send(name, key, token, *rest)
      end
    end
  end

  {
    sqlite: -> { Waxmark::Stores::SqliteStore.new(":memory:") },
    redis: -> { Waxmark::Stores::RedisStore.new(Redis.new(url: ENV.fetch("WAXMARK_TEST_REDIS_URL"))) }
  }.each do |kind, store|
    FLOWS[:scenarios].each do |scenario|
      define_method("test_#{kind}: #{scenario[:name]}") { play(store.call, scenario[:steps]) }
    end
  end

  private

  def play(store, steps) = steps.each { _1[:wait] ? sleep(_1[:wait]) : deliver(store, _1) }

  def deliver(real, step)
    store = NotingStore.new(real, step[:store_fails], [], [])
    events = []
    handled = []
    reply = receive(step, store, events) do |verified|
      handled << verified.event_id
      play(real, step[:handler][:steps])
      { "return" => nil }.fetch(step[:handler][:then]) { _1 == "raise" ? raise(HandlerFailed) : _1 }
    end

    expect = step[:expect]
    assert_equal expect.values_at(:handler_calls, :store_calls), [handled, store.calls]
    assert_match(/\A(\h{32})?\z/, store.tokens.uniq.join)
    assert_equal [expect[:reply].nil?, expect[:events].size], [reply.nil?, events.size]
    [expect[:reply] || {}, *expect[:events]].zip([reply, *events]) do |wanted, got|
      assert_equal(wanted, wanted.to_h { |name, _| [name, plain(got.public_send(name))] })
    end
  end

  def receive(step, store, events, &)
    secrets = FLOWS[:secrets].map { Waxmark::Secret.new(_1[:value], id: _1[:id]) }
    options = { observer: events.method(:push), **step[:verifier].except(:scheme) }
    verifier = Waxmark::Verifier.new(step[:verifier][:scheme], secrets, **options)
    member = step[:receiver][:key_member]
    key = ->(verified) { verified.json[member] } if member
    receiver = Waxmark::Receiver.new(verifier, store:, key:, **step[:receiver].except(:key_member), &)
    receiver.receive(step[:body], step[:headers], now: FLOWS[:now])
  rescue HandlerFailed
    nil
  end

  def plain(value)
    case value
    when StoreDown then "store"
    when Waxmark::VerificationError then value.code.to_s
    when Symbol then value.to_s
    when Hash then value.transform_keys(&:to_sym)
    else value
    end
  end
end
