package dev.plimsoll.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks tests that need real servers, and fills their {@link Etcd} and {@link ApiServer}
 * parameters. A server asked for in {@code @BeforeAll} lasts for the class, any other for one test.
 *
 * <p>Programs come from {@code KUBEBUILDER_ASSETS}, else from {@code PATH}, else from conda-forge
 * through micromamba, mamba or conda. Without them the tests are skipped, or fail if {@code
 * PLIMSOLL_REQUIRE_SERVERS} is set. They have the tag {@code real-servers}.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@Tag("real-servers")
@ExtendWith(RealServersExtension.class)
public @interface RealServers {
  /** Returns the programs that the tests run, such as etcdctl, kube-apiserver or kubectl. */
  String[] value() default "etcd";
}
