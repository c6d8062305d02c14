# frozen_string_literal: true

# Two deliveries accepted and two refused.
require "waxmark"

new, old = Array.new(2) { Waxmark.generate_secret }
secrets = [Waxmark::Secret.new(new, id: "new"), Waxmark::Secret.new(old, id: "old", expires_at: Time.now + 86_400)]
verifier = Waxmark::Verifier.new("timestamped", secrets)

body = '{"event_id": "evt_1", "amount": 100}'
sign = ->(secret, age = 0) { Waxmark::Signer.new("timestamped", secret).sign(body, now: Time.now - age) }
deliveries = {
  "genuine" => [body, sign.call(new)],
  "rotation" => [body, sign.call(old)],
  "forged" => [body.sub("100", "900"), sign.call(new)],
  "stale" => [body, sign.call(new, 3600)]
}

puts "Ruby"
deliveries.each do |label, delivery|
  verified = verifier.verify(*delivery)
  puts "  #{label.ljust(8)} accepted #{verified.event_id} with secret #{verified.secret_id}"
rescue Waxmark::VerificationError => e
  puts "  #{label.ljust(8)} refused, #{e.code}: #{e.message}"
end
