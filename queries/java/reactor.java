package stubs;

class Publishers {
    static Object firstPresent(Object value, Object fallback) {
        return value != null ? value : fallback;
    }
}
