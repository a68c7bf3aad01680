package dev.plimsoll.etcd.internal.live;

/** Opens connections to one cluster. Closing it releases what its connections shared. */
interface Connector extends AutoCloseable {
  /** Returns how many ways into the cluster there are, such as one for each endpoint. */
  default int routes() {
    return 1;
  }

  /** Opens a connection by one of the routes, which are counted from 0. */
  Connection open(int route);

  @Override
  default void close() {}
}
