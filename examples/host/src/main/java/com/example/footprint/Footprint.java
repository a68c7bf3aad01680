package com.example.footprint;

/**
 * What one namespace takes up.
 *
 * @param storedBytes the bytes of its objects in etcd
 * @param replicas how many pods its Deployments ask for
 */
record Footprint(String namespace, long storedBytes, int replicas) {}
