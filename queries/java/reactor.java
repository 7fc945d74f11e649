package stubs;

import java.util.Optional;

class Publishers {
    static Object firstPresent(Optional<Object> value, Object fallback) {
        return value.orElse(fallback);
    }
}
