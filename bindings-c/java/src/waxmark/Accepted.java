package waxmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What is kept of a verification, as {@link Native#verify} took and gave it. The events are found from this later. */
record Accepted(byte[] headers, byte[][] request, byte[] verdict) {
    /** What the verification found, which all the delivery's events share. */
    Values match() {
        ByteBuffer found = ByteBuffer.wrap(verdict).order(ByteOrder.nativeOrder());
        boolean hasTimestamp = found.getLong() != 0;
        boolean isSigned = found.getLong() != 0;
        long timestamp = found.getLong();
        long skew = found.getLong();
        Values match = Values.of("secret_id", UTF_8.decode(found).toString(), "timestamp_signed", isSigned ? "1" : null);
        return hasTimestamp ? match.and(Values.of("timestamp", timestamp, "skew", skew)) : match;
    }
}
