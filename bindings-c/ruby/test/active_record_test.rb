# frozen_string_literal: true

require_relative "database"

# How the store behaves among Active Record's transactions and callbacks.
module ActiveRecordTest
  Order = Database::Order

  def test_the_handler_has_the_transactions_connection_and_gives_it_back
    post { |verified| assert_same Order.connection, verified.transaction }
    ActiveRecord::Base.connection_pool.release_connection
    post("b")
    assert_equal 0, ActiveRecord::Base.connection_pool.stat[:busy]
  end

  def test_any_way_out_of_the_handler_rolls_back
    catch(:halt) { post { Order.create!(name: "thrown") && throw(:halt) } }
    assert_raises(SystemExit) { post { Order.create!(name: "exited") && exit } }
    Thread.new { post { Order.create!(name: "killed") && Thread.current.kill } }.join
    reply = post { Order.create!(name: "undone") && raise(ActiveRecord::Rollback) }
    assert_equal [:handler_failed, 500], [reply.outcome, reply.status]
    assert_equal [[], []], [orders, states]
    assert_equal [:processed, ["a"]], [post.outcome, orders]
  end

  def test_a_nested_transaction_rolls_back_as_it_does_elsewhere
    reply = post do
      kept = Order.create!(name: "kept")
      Order.transaction { Order.create!(name: "undone") && raise(ActiveRecord::Rollback) }
      assert_raises(ActiveRecord::RecordNotUnique) { Order.create!(id: kept.id) }
      nil
    end
    assert_equal [:processed, ["kept"]], [reply.outcome, orders]
  end

  def test_a_transaction_that_the_handler_left_open_or_ended_is_not_acknowledged
    %i[begin_transaction rollback_transaction reconnect!].each do |call|
      assert_operator post { Order.create!(name: "lost") && _1.transaction.public_send(call) }.status, :>=, 500, call
      assert_equal [[], []], [orders, states], call
    end
    assert_equal :processed, post.outcome
  end

  def test_callbacks_run_once_the_transaction_has_ended
    seen = []
    post { Order.create!(name: "a", committed: -> { seen << [orders, states] }) }
    post("b") { Order.create!(name: "b", undone: -> { seen << :undone }) && raise(IOError) }
    assert_equal [[["a"], ["done"]], :undone], seen
  end

  def test_an_after_commit_hook_that_raises_leaves_the_event_done
    assert_equal [:processed, 200], outcome { Order.create!(name: "a", committed: -> { raise "no mail" }) }
    assert_match(/after-commit hook.*'a'.*no mail/, @log.join)
    assert_equal %i[ok after_commit_failed processed], @observed
    assert_equal [:duplicate, ["a"]], [post.outcome, orders]
  end

  def test_a_callers_transaction_is_refused_whatever_the_store
    [@store, sqlite].each do |store|
      Order.transaction do
        assert_fails(Waxmark::ConfigError, "already open") { post(store:) }
        assert_fails(Waxmark::ConfigError, "already open") { shop(proc {}, store:).inbox.drain }
      end
    end
    assert_equal [:processed, ["a"]], [post.outcome, orders]
  end

  # This is how Rails wraps a test.
  def test_a_tests_transaction_takes_its_records_with_it
    @store.create_table_statements.each { other.execute(_1) }
    2.times do
      Order.connection.begin_transaction(joinable: false)
      assert_equal [%i[processed duplicate], 1], [[post.outcome, post.outcome], Order.count]
      Order.connection.rollback_transaction
    end
    assert_equal [[], []], [orders, states]
  end

  def test_after_runs_outside_the_transaction_and_sees_its_commit
    seen = nil
    post(after: ->(_event) { seen = [orders, Order.connection.transaction_open?] })
    assert_equal [["a"], false], seen
  end

  Database.test_classes(self)
end

module RefusedCommitTest
  def test_a_refused_commit_is_never_the_handlers_own_reply
    other.execute("ALTER TABLE ruby_orders ADD parent BIGINT REFERENCES ruby_orders DEFERRABLE INITIALLY DEFERRED")
    Database::Order.reset_column_information
    body = StringIO.new("ok")
    reply = post { Database::Order.create!(name: "orphan", parent: 99) && [200, {}, body] }
    assert_equal [:store_unavailable, 503, true], [reply.outcome, reply.to_rack.first, body.closed?]
    assert_instance_of ActiveRecord::InvalidForeignKey, reply.error
    assert_match(/did not commit.*InvalidForeignKey/, @log.join)
    assert_equal [:processed, ["a"]], [post.outcome, orders]
  end

  Database.test_classes(self, %i[postgres sqlite])
end

class PostgresTest < Minitest::Test
  include Database

  def kind = :postgres

  def test_a_pool_that_picks_a_tenant_at_checkout
    tenants = %w[acme globex]
    tenants.each do |tenant|
      other.execute("CREATE SCHEMA #{tenant}")
      other.execute("CREATE TABLE #{tenant}.ruby_orders (id BIGSERIAL PRIMARY KEY, name TEXT)")
    end
    Order.connection.class.set_callback(:checkout, :after) do |connection|
      connection.schema_search_path = Thread.current[:tenant] if Thread.current[:tenant]
    end
    requests = tenants.map do |tenant|
      Thread.new { (Thread.current[:tenant] = tenant) && Array.new(2) { post(tenant).outcome } }
    end
    assert_equal [%i[processed duplicate]] * 2, requests.map(&:value)
    assert_equal tenants, tenants.flat_map { other.select_values("SELECT name FROM #{_1}.ruby_orders") }
  ensure
    # Rails 7.1 and later would write them into another test's db/schema.rb.
    tenants.each { other.execute("DROP SCHEMA IF EXISTS #{_1} CASCADE") }
  end

  def test_a_migration_fails_one_attempt_only
    Order.connection
    read = proc { Order.where(name: "a").to_a }
    post("warm", &read)
    other.add_column(:ruby_orders, :note, :string)
    assert_instance_of ActiveRecord::PreparedStatementCacheExpired, post(&read).error
    assert_equal :processed, post(&read).outcome
  end
end

class MariadbTest < Minitest::Test
  include Database

  def kind = :mariadb

  def test_a_handler_that_retries_after_a_deadlock_commits_nothing
    rows = Array.new(2) { Order.create!(name: "stock") }
    retried = proc do
      Order.transaction { lose_a_deadlock(*rows) }
    rescue ActiveRecord::Deadlocked
      Order.create!(name: "retried")
    end
    status = post(&retried).status
    assert_equal [500, %w[stock stock], 1], [status, orders, Order.connection.select_value("SELECT @@autocommit")]
    assert_equal [:processed, 1], [post.outcome, Order.connection.select_value("SELECT @@autocommit")]
  end

  def test_a_session_that_replaced_the_handlers_keeps_autocommit
    assert_equal [:handler_failed, 500], outcome { _1.transaction.reconnect! }
    assert_equal 1, Order.connection.select_value("SELECT @@autocommit")
  end

  # InnoDB rolls back the transaction that has changed less.
  def lose_a_deadlock(first, second)
    rival = other
    first.lock!
    rival.execute("BEGIN")
    rival.execute("INSERT INTO ruby_orders (name) VALUES #{(["('rival')"] * 50).join(", ")}")
    lock = ->(row) { rival.execute("SELECT * FROM ruby_orders WHERE id = #{row.id} FOR UPDATE") }
    lock.call(second)
    waiting = Thread.new { lock.call(first) }
    second.lock!
  ensure
    waiting.join
    rival.execute("ROLLBACK")
  end

  # When the first copy rolls back, the two that waited for its key deadlock.
  def test_a_deadlocked_claim_is_retried
    post("warm")
    copies = []
    post do
      copies = Array.new(2) { Thread.new { post.outcome } }
      waiting = "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE 'INSERT INTO waxmark%'"
      wait_until { other.select_value(waiting) == 2 }
      raise IOError
    end
    assert_equal [%i[duplicate processed], %w[warm a]], [copies.map(&:value).sort, orders]
  end
end
