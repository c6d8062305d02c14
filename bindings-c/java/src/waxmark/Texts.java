package waxmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes and reads the byte[][] that crosses JNI. A null is absent, and a number is its digits. */
final class Texts {
    static final long EVERY_HEADER = -1;

    private final byte[][] items;
    private int position;

    Texts(byte[][] items) {
        this.items = items;
    }

    static byte[][] of(Object... values) {
        byte[][] texts = new byte[values.length][];
        for (int i = 0; i < values.length; i++) {
            texts[i] = values[i] == null ? null : bytes(values[i]);
        }
        return texts;
    }

    /** Names and values in turn. It passes over a name unless `lengths` has the bit for its length. */
    static byte[][] ofHeaders(Map<String, ?> headers, long lengths) {
        return listHeaders(headers, lengths).toArray(new byte[0][]);
    }

    /** The same texts in one array, each after its size. */
    static byte[] packHeaders(Map<String, ?> headers, long lengths) {
        List<byte[]> texts = listHeaders(headers, lengths);
        int size = 0;
        for (byte[] text : texts) {
            size += Long.BYTES + text.length;
        }
        ByteBuffer packed = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        for (byte[] text : texts) {
            packed.putLong(text.length).put(text);
        }
        return packed.array();
    }

    private static List<byte[]> listHeaders(Map<String, ?> headers, long lengths) {
        List<byte[]> texts = new ArrayList<>();
        headers.forEach((name, given) -> {
            if (name == null || given == null || (lengths >>> name.length() & 1) == 0) {
                return;
            }
            for (Object value : each(given)) {
                if (value != null) {
                    texts.add(bytes(name));
                    texts.add(bytes(value));
                }
            }
        });
        return texts;
    }

    static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static Iterable<?> each(Object given) {
        // The JVM is slow to find that an object is not an Iterable.
        if (given instanceof String) {
            return Collections.singleton(given);
        }
        if (given instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return given instanceof Iterable<?> several ? several : Collections.singleton(given);
    }

    static byte[] bytes(Object value) {
        return value instanceof byte[] raw ? raw : value.toString().getBytes(UTF_8);
    }

    boolean hasNext() {
        return position < items.length;
    }

    byte[] nextBytes() {
        position++;
        return items[position - 1];
    }

    String next() {
        byte[] bytes = nextBytes();
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    Long nextNumber() {
        String digits = next();
        return digits == null ? null : Long.valueOf(digits);
    }

    boolean nextFlag() {
        return nextNumber() != 0;
    }

    Map<String, String> remainingPairs() {
        Map<String, String> pairs = new LinkedHashMap<>();
        while (hasNext()) {
            pairs.put(next(), next());
        }
        return Collections.unmodifiableMap(pairs);
    }
}
