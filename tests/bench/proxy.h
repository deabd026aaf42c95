/* A slow line on this machine: it carries one connection to a server, late and at a set rate. */
#ifndef CELLAR_TESTS_BENCH_PROXY_H
#define CELLAR_TESTS_BENCH_PROXY_H

typedef struct proxy proxy;

/* The delay and the rate hold for each direction. */
proxy *proxy_start(const char *server_url, double delay_ms, double bytes_per_s);
const char *proxy_url(const proxy *self);

/* Waits until the client has hung up. Returns the share of the rate that the server's bytes took,
 * from the connection's start to the arrival of the last that were more than a ping. */
double proxy_finish(proxy *self);

#endif
