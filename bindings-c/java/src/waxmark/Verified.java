package waxmark;

import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An authentic delivery, or one of its events. It is safe to share between threads. */
public final class Verified {
    private final Verifier verifier;
    private final byte[] body;
    private final Map<String, ?> headers;
    /** Only a delivery has one. Its details are read from that when the first one is asked for. */
    private final Accepted accepted;
    private final Connection transaction;
    private Values details;
    private Reply ownReply;

    Verified(Verifier verifier, byte[] body, Map<String, ?> headers, Accepted accepted) {
        this.verifier = verifier;
        this.body = body;
        this.headers = headers;
        this.accepted = accepted;
        this.transaction = null;
    }

    private Verified(Verifier verifier, byte[] body, Map<String, ?> headers, Values details, Connection transaction) {
        this.verifier = verifier;
        this.body = details.has("body") ? details.bytes("body") : body;
        this.headers = headers;
        this.accepted = null;
        this.details = details;
        this.transaction = transaction;
    }

    static Verified fromInbox(Verifier verifier, Values details) {
        return new Verified(verifier, new byte[0], Map.of(), details, null);
    }

    /** The bytes that were verified. For one event of a batch, they are the batch with only that event. */
    public byte[] body() {
        return body;
    }

    /** The secret that matched. */
    public String secretId() {
        return details().get("secret_id");
    }

    /** The delivery's time, if the scheme has one. */
    public Optional<Instant> timestamp() {
        return optional("timestamp").map(Long::valueOf).map(Instant::ofEpochSecond);
    }

    /** Whether the signature covers that time. If not, only de-duplication stops a replay. */
    public boolean timestampSigned() {
        return details().has("timestamp_signed");
    }

    /** How old the timestamp was. */
    public Optional<Duration> skew() {
        return optional("skew").map(Long::valueOf).map(Duration::ofSeconds);
    }

    /** The scheme's signed event id. */
    public Optional<String> eventId() {
        return optional("event_id");
    }

    /** The event's type. Not every scheme signs it. */
    public Optional<String> eventType() {
        return optional("event_type");
    }

    /** The id under which the sender shows the delivery. */
    public Optional<String> deliveryId() {
        return optional("delivery_id");
    }

    /** The key to de-duplicate by. */
    public String eventKey() {
        return details().get("event_key");
    }

    /** Whether the key belongs to this event alone. If not, do not de-duplicate it. */
    public boolean hasSafeKey() {
        return details().has("has_safe_key");
    }

    /** Whether the signature covers the whole body. If not, trust only the signed fields. */
    public boolean bodySigned() {
        return details().has("body_signed");
    }

    /** What the signature covers, where it does not cover the body. */
    public Map<String, String> signedFields() {
        return details().prefixed("field:");
    }

    /** A header, by a name in any letter case. Most are unsigned. From the inbox, it throws for one that was not kept. */
    public Optional<String> header(String name) {
        return Optional.ofNullable(Values.of("name", name).and(details(), Values.ofHeaders(headers)).call("header").get("value"));
    }

    /** The body, for your JSON library. It throws a {@link ConfigException} if the signature does not cover that. */
    public byte[] json() {
        require("covers_json");
        return body;
    }

    /** This event's own JSON: one item of a batch, a token's claims, or else the body. It throws as {@link #json} does. */
    public byte[] event() {
        require("covers_event");
        List<Verified> events = events();
        if (events.size() > 1) {
            throw new ConfigException("this delivery is a batch: go through its events()");
        }
        Verified only = events.get(0);
        return only.details.has("event") ? only.details.bytes("event") : only.body;
    }

    /** Each event of a batch, or else the one event. */
    public List<Verified> events() {
        return split(true);
    }

    /** The delivery as one event, so that {@link JdbcStore#once} handles a batch in one transaction. */
    public Verified whole() {
        return split(false).get(0);
    }

    /** In a receiver's handler, the connection whose transaction records the event. Otherwise it is null. */
    public Connection transaction() {
        return transaction;
    }

    /** A copy with this transaction, with which a test can call a handler. */
    public Verified within(Connection connection) {
        Verified event = isDelivery() ? whole() : this;
        return new Verified(verifier, body, headers, event.details, connection);
    }

    /** Has a receiver send this reply once the handler's work has committed. A status of 300 or more fails the event. */
    public void replyWith(Reply reply) {
        ownReply = reply;
    }

    /** Returns what the delivery's sender expects for an outcome. */
    public Reply reply(Outcome outcome) {
        return verifier.reply(outcome);
    }

    @Override
    public String toString() {
        return "Verified[" + verifier.scheme() + "]";
    }

    Verifier verifier() {
        return verifier;
    }

    Reply ownReply() {
        return ownReply;
    }

    boolean isDelivery() {
        return accepted != null;
    }

    synchronized Values details() {
        if (details == null) {
            details = whole().details;
        }
        return details;
    }

    Values forEntry() {
        return details().and(Values.of("body", body), Values.ofHeaders(headers));
    }

    List<Verified> split(boolean isWanted) {
        if (!isDelivery()) {
            return List.of(this);
        }
        Values shared = accepted.match();
        List<Values> groups = verifier.events(body, accepted, isWanted).splitAt("event_key");
        return groups.stream()
                .skip(1)
                .map(event -> new Verified(verifier, body, headers, event.and(groups.get(0), shared), null))
                .toList();
    }

    private Optional<String> optional(String name) {
        return Optional.ofNullable(details().get(name));
    }

    private void require(String coverage) {
        if (!details().has(coverage)) {
            String message = Definition.UNSIGNED_BODY_MESSAGE.replace("{signed_fields}", "signedFields()");
            throw new ConfigException(message.replace("{unsigned_json}", "body()"));
        }
    }
}
