package waxmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the core's operations take and give, and what a statement binds. A name's first value counts. */
record Values(List<Field> fields) {
    static final Values NONE = new Values(List.of());

    record Field(String name, byte[] value) {}

    /** Takes names and values in turn. A null is left out, and a list or an array repeats its name. */
    static Values of(Object... namesAndValues) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            for (Object value : Texts.each(namesAndValues[i + 1])) {
                if (value != null) {
                    Object written = value instanceof Boolean flag ? (flag ? "1" : "0") : value;
                    fields.add(new Field((String) namesAndValues[i], Texts.bytes(written)));
                }
            }
        }
        return new Values(fields);
    }

    static Values ofHeaders(Map<String, ?> headers) {
        List<Field> fields = new ArrayList<>();
        headers.forEach((name, given) -> fields.addAll(of("header:" + name, given).fields));
        return new Values(fields);
    }

    /** Runs one of the operations that core/receiver/README.md lists, on these values. */
    Values call(String operation) {
        return call(operation, 0);
    }

    Values call(String operation, long verifier) {
        byte[][] input = new byte[2 * fields.size()][];
        for (int i = 0; i < fields.size(); i++) {
            input[2 * i] = Texts.bytes(fields.get(i).name);
            input[2 * i + 1] = fields.get(i).value;
        }
        return from(Native.receiverCall(Texts.of(operation), verifier, input));
    }

    static Values from(byte[][] namesAndValues) {
        Texts output = new Texts(namesAndValues);
        List<Field> given = new ArrayList<>();
        while (output.hasNext()) {
            given.add(new Field(output.next(), output.nextBytes()));
        }
        return new Values(given);
    }

    Values and(Values... others) {
        List<Field> all = new ArrayList<>(fields);
        Arrays.stream(others).forEach(other -> all.addAll(other.fields));
        return new Values(all);
    }

    /** Starts a new group at each field of this name. The first group holds what comes before. */
    List<Values> splitAt(String name) {
        List<Values> groups = new ArrayList<>(List.of(new Values(new ArrayList<>())));
        for (Field field : fields) {
            if (field.name.equals(name)) {
                groups.add(new Values(new ArrayList<>()));
            }
            groups.get(groups.size() - 1).fields.add(field);
        }
        return groups;
    }

    boolean has(String name) {
        return bytes(name) != null;
    }

    byte[] bytes(String name) {
        return fields.stream().filter(field -> field.name.equals(name)).findFirst().map(Field::value).orElse(null);
    }

    String get(String name) {
        byte[] value = bytes(name);
        return value == null ? null : new String(value, UTF_8);
    }

    long number(String name) {
        return Long.parseLong(get(name));
    }

    /** The values whose names start with the prefix, such as "header:", by the rest of their names. */
    Map<String, String> prefixed(String prefix) {
        Map<String, String> found = new LinkedHashMap<>();
        for (Field field : fields) {
            if (field.name.startsWith(prefix)) {
                found.put(field.name.substring(prefix.length()), new String(field.value, UTF_8));
            }
        }
        return Collections.unmodifiableMap(found);
    }
}
