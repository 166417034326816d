package polymut.listener;

/** The fast engine's side of a Maven run. */
public interface Observer {
    void before(String goal, Object event);

    void after(String goal, Object event);

    /** Maven has passed. Returns when polymut has no more to ask. */
    void ended() throws InterruptedException;
}
