package shop;

import java.util.ArrayList;
import java.util.List;

public class Cart {
    private static final long LIMIT = 60_000L;
    private static int opened;
    private final List<Item> items = new ArrayList<>(16);
    private final int[] sizes = {1, 2};
    private final String owner;

    @SuppressWarnings("unused")
    Cart(String owner) {
        this.owner = owner;
        opened++;
    }

    long total(int discount) {
        long total = 0;
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            if (!item.ready()) continue;
            if (item.price() >= LIMIT && owner != null) break;
            total += item.price() * item.count() - discount;
        }
        if (total == 0) {
            throw new IllegalStateException("empty cart of " + owner);
        }
        return Math.max(-total, 1);
    }

    void close(Object reason, int flags) {
        LOG.debug("closing", flags + 1);
        items.clear();
        if (reason instanceof String text && text.trim().matches("^a+")) notify("", true);
        switch ((flags & 3) << 2) {
            case 1 -> items.add(new Item());
            default -> {}
        }
    }

    List<Item> items() {
        return items;
    }
}
