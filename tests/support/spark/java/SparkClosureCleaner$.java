package org.apache.spark.util;

/**
 * Hides Spark's class of this name, which parses a class file for each closure of each job and so takes a quarter of a
 * small statement's time. Only closures typed into a Scala shell need it.
 */
public final class SparkClosureCleaner$ {
    public static final SparkClosureCleaner$ MODULE$ = new SparkClosureCleaner$();

    public <F> F clean(F closure, boolean checkSerializable, boolean cleanTransitively) {
        return closure;
    }

    public boolean clean$default$2() {
        return true;
    }

    public boolean clean$default$3() {
        return true;
    }
}
