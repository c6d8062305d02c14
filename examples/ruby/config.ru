# frozen_string_literal: true

# A receiver on SQLite. Serve it with: puma -b tcp://127.0.0.1:8000 config.ru
require "json"
require "waxmark"

read_secrets = lambda do
  JSON.load_file(ENV.fetch("WAXMARK_SECRETS_FILE")).map do |secret|
    Waxmark::Secret.new(secret["value"], id: secret["id"], expires_at: secret["expires_at"])
  end
end
log = ->(event) { warn [event.kind, event.code, event.secret_id && "secret_id=#{event.secret_id}"].join(" ") }

verifier = Waxmark::Verifier.new(ENV.fetch("WAXMARK_SCHEME", "timestamped"), read_secrets.call, observer: log)
store = Waxmark::Stores::SqliteStore.new(ENV.fetch("WAXMARK_DB", "webhooks.db"))
webhooks = Waxmark::RackApp.new(Waxmark::Receiver.new(verifier, store:, namespace: "orders")) do |verified|
  warn "handling #{verified.event_id.inspect}"
end

# One thread at a time, so that an older reading of the file never replaces a newer one.
reloading = Mutex.new
map "/webhooks" do
  run(lambda do |env|
    reloading.synchronize { verifier.replace_secrets(read_secrets.call) }
    webhooks.call(env)
  end)
end
