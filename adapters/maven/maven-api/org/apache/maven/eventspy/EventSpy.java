package org.apache.maven.eventspy;

/** Stands in for Maven's type while the listener compiles, since a wrapper's Maven may not be here yet. */
public interface EventSpy {
    void init(Context context) throws Exception;

    void onEvent(Object event) throws Exception;

    void close() throws Exception;

    /** Unused by the listener. */
    interface Context {}
}
