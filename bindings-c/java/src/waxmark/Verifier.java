package waxmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Checks deliveries under one scheme. Build it once and share it between threads.
 *
 * <p>Headers map each name, in any letter case, to a String, to its raw bytes, or to a list of either.
 */
public final class Verifier implements AutoCloseable {
    private final Handle handle;
    /** It is never closed, so that a delivery outlives {@link #close}. */
    private final Handle nativeScheme;
    private final String scheme;
    private final long headerLengths;
    private final long maxBodySize;
    private final boolean hasHandshake;
    private final boolean needsCertificate;

    /** Takes a built-in scheme's name or a description in JSON, and one secret. */
    public Verifier(String scheme, String secret) {
        this(scheme, List.of(Secret.of(secret)), new Options());
    }

    /** Takes the secrets newest first, as {@link Secret#fromEnv} gives them. */
    public Verifier(String scheme, List<Secret> secrets) {
        this(scheme, secrets, new Options());
    }

    /** The list is empty for a scheme whose sender publishes its keys. */
    public Verifier(String scheme, List<Secret> secrets, Options options) {
        long pointer = Native.newVerifier(Texts.of(scheme), Secret.texts(secrets), options.texts());
        Texts described = new Texts(Native.describeVerifier(pointer));
        this.scheme = described.next();
        headerLengths = described.nextNumber();
        maxBodySize = described.nextNumber();
        hasHandshake = described.nextFlag();
        needsCertificate = described.nextFlag();
        handle = new Handle(this, pointer, Native::freeVerifier);
        nativeScheme = new Handle(this, Native.newScheme(pointer), Native::freeScheme);
    }

    /** Returns an authentic, fresh delivery. Do not change the body while you use the result. */
    public Verified verify(byte[] body, Map<String, ?> headers) throws VerificationException {
        return verifyWith(body, headers, null, false);
    }

    /** Verifies a request whose scheme needs more than the body and the headers. */
    public Verified verify(byte[] body, Map<String, ?> headers, Request request) throws VerificationException {
        return verifyWith(body, headers, request.texts(), false);
    }

    /** Returns null for a handshake. */
    Verified verifyUnlessHandshake(byte[] body, Map<String, ?> headers, Request request) throws VerificationException {
        return verifyWith(body, headers, request.texts(), true);
    }

    private Verified verifyWith(byte[] body, Map<String, ?> headers, byte[][] request, boolean mayBeHandshake)
            throws VerificationException {
        Objects.requireNonNull(body, "body");
        byte[] packed = Texts.packHeaders(headers, headerLengths);
        byte[] verdict = handle.use(this, pointer -> Native.verify(pointer, body, packed, request, mayBeHandshake));
        return verdict == null ? null : new Verified(this, body, headers, new Accepted(packed, request, verdict));
    }

    /** Explains why a request is rejected. It is for logs, never for the reply. */
    public List<Finding> diagnose(byte[] body, Map<String, ?> headers, Request request) {
        Objects.requireNonNull(body, "body");
        byte[][] pairs = Texts.ofHeaders(headers, Texts.EVERY_HEADER);
        Texts found = new Texts(handle.use(this, pointer -> Native.diagnose(pointer, body, pairs, request.texts())));
        List<Finding> findings = new ArrayList<>();
        while (found.hasNext()) {
            findings.add(new Finding(found.next(), found.next(), found.nextFlag()));
        }
        return findings;
    }

    /** Returns the reply to a provider's registration handshake, or nothing for any other request. */
    public Optional<Reply> handshake(byte[] body, Map<String, ?> headers, Request request) {
        Objects.requireNonNull(body, "body");
        if (!hasHandshake) {
            return Optional.empty();
        }
        byte[][] pairs = Texts.ofHeaders(headers, headerLengths);
        byte[][] reply = handle.use(this, pointer -> Native.handshake(pointer, body, pairs, request.texts()));
        return Optional.ofNullable(reply).map(Reply::from);
    }

    /** Returns what this scheme's sender expects for an outcome. */
    public Reply reply(Outcome outcome) {
        byte[][] name = Texts.of(Texts.nameOf(outcome));
        byte[][] reply = handle.use(this, pointer -> Native.reply(pointer, name));
        return Reply.from(reply);
    }

    /** Returns what this scheme's sender expects for a rejection. */
    public Reply reply(VerificationException rejection) {
        byte[][] texts = Texts.of(Texts.nameOf(rejection.code()), rejection.getMessage());
        byte[][] reply = handle.use(this, pointer -> Native.rejectionReply(pointer, texts));
        return Reply.from(reply);
    }

    /** Returns where the request's certificate is, if that is one of the sender's own URLs. */
    public String certificateUrl(Map<String, ?> headers) throws VerificationException {
        return certificateUrl(headers, new byte[0]);
    }

    /** Does the same for any scheme: some name their key in the body. */
    public String certificateUrl(Map<String, ?> headers, byte[] body) throws VerificationException {
        Objects.requireNonNull(body, "body");
        byte[][] pairs = Texts.ofHeaders(headers, headerLengths);
        return new Texts(handle.use(this, pointer -> Native.certificateUrl(pointer, body, pairs))).next();
    }

    /**
     * Refuses a request that has no signature header or declares too large a body, so that a server need not
     * read that body. A negative size is unknown. A request that passes is still to be verified.
     */
    public void precheck(Map<String, ?> headers, long bodySize) throws VerificationException {
        byte[][] pairs = Texts.ofHeaders(headers, headerLengths);
        handle.use(this, pointer -> {
            Native.precheck(pointer, pairs, Math.max(bodySize, 0));
            return null;
        });
    }

    /** Replaces every secret at once, while other threads verify. After an exception the old ones stay. */
    public void replaceSecrets(List<Secret> secrets) {
        handle.use(this, pointer -> {
            Native.replaceVerifierSecrets(pointer, Secret.texts(secrets));
            return null;
        });
    }

    /** The scheme's name. */
    public String scheme() {
        return scheme;
    }

    /** The size of the largest body that is verified. */
    public long maxBodySize() {
        return maxBodySize;
    }

    /** Whether every request must be given the sender's certificate. */
    public boolean needsCertificate() {
        return needsCertificate;
    }

    /** Wipes the keys. Without it, that happens when the verifier is collected. */
    @Override
    public void close() {
        handle.close();
    }

    @Override
    public String toString() {
        return "Verifier[" + scheme + "]";
    }

    Values call(String operation, Values values) {
        return handle.use(this, pointer -> values.call(operation, pointer));
    }

    Values events(byte[] body, Accepted accepted, boolean split) {
        return Values.from(
                nativeScheme.use(this, pointer -> Native.events(pointer, body, accepted.headers(), accepted.request(), split)));
    }
}
