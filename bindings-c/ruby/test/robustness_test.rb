# frozen_string_literal: true

require "pp" # rubocop:disable Lint/RedundantRequireStatement -- pretty_inspect needs it
require "yaml"
require "active_support"
require "active_support/json"
require_relative "helper"

class RobustnessTest < Minitest::Test
  include Sender

  def objects
    [Waxmark::Secret.new(SECRET), verifier, Waxmark::Signer.new("stripe", SECRET), verifier.verify(BODY, headers)]
  end

  def test_copies_subclasses_and_uninitialised_objects
    objects.each { |object| assert_raises(TypeError) { Marshal.dump(object) } }
    subclassed = Class.new(Waxmark::Verifier).new("timestamped", objects.first.dup)
    [verifier.dup, verifier.clone.freeze, subclassed].each { assert_equal "0", _1.verify(BODY, headers).secret_id }
    assert_raises(NoMethodError) { Waxmark::Verifier.allocate.verify(BODY, headers) }
    assert_raises(NoMethodError) { Waxmark::Signer.allocate.sign(BODY) }
    assert_raises(NoMethodError) { Waxmark::Verifier.new("github", Waxmark::Secret.allocate) }
    assert_raises(TypeError) { Class.new(Waxmark::Verified).allocate }
    assert_raises(TypeError) { objects.last.dup }
    assert_raises(TypeError) { YAML.unsafe_load(verifier.to_yaml) }
  end

  # Timecop does this as it is required.
  def test_a_clock_that_was_replaced_before_the_gem_was_loaded_counts
    program = <<~RUBY
      def Time.now = at(1_700_000_005)
      require "waxmark"
      print Waxmark::Verifier.new("timestamped", #{SECRET.dump}).verify(#{BODY.dump}, #{headers(now: 1_700_000_000)}).skew
    RUBY
    assert_equal "5", IO.popen([RbConfig.ruby, "-e", program], &:read)
  end

  def test_nothing_private_is_in_a_dump_or_an_error
    errors = [
      -> { Waxmark::Verifier.new("stripe", [SECRET, ""]) }, -> { Waxmark::Signer.new(SECRET, "stripe") },
      -> { Waxmark::Verifier.new("stripe", { value: SECRET }) }, -> { verifier.verify(BODY, BODY) },
      -> { verifier.verify(JSON.parse(BODY), {}) }, -> { verifier.verify("#{BODY} ", headers) }
    ].map { assert_raises(StandardError, &_1) }
    dumps = (objects + errors).flat_map { [_1.inspect, _1.to_s, _1.pretty_inspect, _1.to_yaml, _1.to_json] }
    refute_match(/hidden_value|evt_private|v1=/, dumps.join)
  end

  def test_secrets_are_replaced_while_threads_verify
    shared = Waxmark::Verifier.new("timestamped", Waxmark::Secret.new(SECRET, id: "kept"))
    # A body this large is hashed without the interpreter's lock, so the calls really overlap.
    body = "x" * 200_000
    form = headers(body)
    threads = Array.new(3) { Thread.new { Array.new(300) { shared.verify(body, form).secret_id } } }
    while threads.any?(&:alive?)
      shared.replace_secrets([Waxmark::Secret.new(SECRET, id: "kept"), Waxmark::Secret.new("x", id: "other")].shuffle)
      body.replace("x" * 200_000)
      form.each_value { _1.replace(_1.dup) }
      Thread.pass
    end
    assert_equal({ "kept" => 900 }, threads.flat_map(&:value).tally)
  end

  def test_memory_is_flat_over_many_accepted_and_refused_requests
    assert_flat 200_000, <<~RUBY
      verifier.verify("body", headers, now: 9).event_key
      verifier.verify("forged", headers, now: 9) rescue Waxmark::VerificationError === $! or raise
    RUBY
  end

  def test_memory_is_flat_on_the_other_paths
    assert_flat 15_000, <<~RUBY
      Waxmark::Signer.new("svix", "a2V5").sign("body", now: 9)
      Waxmark::Verifier.new("github", "key", tolerance: 9).diagnose("body", headers)
      verifier.verify("body", { "X-Webhook-Signature" => 1.5 }, url: "u" * 200) rescue TypeError === $! or raise
      Waxmark::Signer.new("twilio", "key").sign_delivery("a=b", url: "https://shop.example/")
      Waxmark::Verifier.new("woocommerce", "key").handshake("webhook_id=1", {})
      verifier.verify("body", headers, now: 9).then { [_1.form, _1.signed_fields] }
      verifier.verify("body", headers, now: 9).events.first.header("X-Webhook-Signature")
      verifier.replace_secrets(["key", ""]) rescue Waxmark::ConfigError === $! or raise
    RUBY
  end

  private

  # In a process of its own, whose heap is too small to hide a leak.
  def assert_flat(rounds, work)
    script = <<~RUBY
      verifier = Waxmark::Verifier.new("timestamped", #{SECRET.inspect})
      headers = #{headers("body", now: 9)}
      before, after = [10_000, #{rounds}].map do |count|
        count.times { #{work} }
        File.read("/proc/self/status")[/VmRSS:\\s*(\\d+)/, 1].to_i
      end
      print after - before
    RUBY
    assert_operator Integer(IO.popen([RbConfig.ruby, "-rwaxmark", "-e", script], &:read)), :<, 2048
  end
end
