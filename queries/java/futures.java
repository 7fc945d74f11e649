package stubs;

import java.util.function.BiConsumer;

class Futures {
    static Object completed(Object result, BiConsumer<Object, Throwable> listener) {
        listener.accept(result, null);
        return result;
    }
}
