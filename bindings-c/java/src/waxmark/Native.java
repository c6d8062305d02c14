package waxmark;

import java.util.Locale;

/** The functions under jni/. Each comment gives the order of the texts that a function takes or returns. */
final class Native {
    static {
        NativeLibrary.load();
    }

    private Native() {}

    static native byte[][] schemes();

    static native byte[][] generateSecret();

    static native void checkCertificate(byte[][] pem);

    /** Each secret is its value, id and expiry. The options are in {@link Options#texts}. */
    static native long newVerifier(byte[][] scheme, byte[][] secrets, byte[][] options);

    /** Scheme, header lengths, largest body, has a handshake, needs a certificate. */
    static native byte[][] describeVerifier(long verifier);

    /** It takes {@link Texts#packHeaders}, and returns what {@link Accepted#match} reads, or null for a handshake. */
    static native byte[] verify(long verifier, byte[] body, byte[] headers, byte[][] request, boolean mayBeHandshake)
            throws VerificationException;

    /** Names and values in turn, for a request that was accepted. */
    static native byte[][] events(long scheme, byte[] body, byte[] headers, byte[][] request, boolean split);

    /** For each finding: code, message, proven. */
    static native byte[][] diagnose(long verifier, byte[] body, byte[][] headers, byte[][] request);

    /** Status, body and headers, or null. So are the two replies below. */
    static native byte[][] handshake(long verifier, byte[] body, byte[][] headers, byte[][] request);

    static native byte[][] reply(long verifier, byte[][] outcome);

    static native byte[][] rejectionReply(long verifier, byte[][] codeAndMessage);

    static native byte[][] certificateUrl(long verifier, byte[] body, byte[][] headers) throws VerificationException;

    static native void precheck(long verifier, byte[][] headers, long size) throws VerificationException;

    static native void replaceVerifierSecrets(long verifier, byte[][] secrets);

    static native void freeVerifier(long verifier);

    static native long newScheme(long verifier);

    static native void freeScheme(long scheme);

    /** It takes and returns names and values in turn. The verifier may be 0. */
    static native byte[][] receiverCall(byte[][] operation, long verifier, byte[][] values);

    static native long newSigner(byte[][] scheme, byte[][] secrets, byte[][] options);

    /** Method, query, body and headers. */
    static native byte[][] sign(long signer, byte[] body, byte[][] headers, byte[][] request, boolean whole);

    static native void replaceSignerSecrets(long signer, byte[][] secrets);

    static native void freeSigner(long signer);

    /** The native side calls this with a failure's status, message, secret id and skew. */
    static void fail(byte[][] details) throws VerificationException {
        Texts texts = new Texts(details);
        String status = texts.next();
        String message = texts.next();
        switch (status) {
            case "config_error" -> throw new ConfigException(message);
            case "invalid_argument", "internal_error" -> throw new IllegalStateException(message);
            default -> throw new VerificationException(
                    message, ErrorCode.valueOf(status.toUpperCase(Locale.ROOT)), texts.next(), texts.nextNumber());
        }
    }
}
