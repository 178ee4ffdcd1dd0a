// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A TLS client and server that agree on keys and exchange records in memory.
#include <mbedtls/ctr_drbg.h>
#include <mbedtls/ssl.h>
#include <string.h>

#include "workload.h"

struct Peer {
  mbedtls_ssl_config Config;
  mbedtls_ssl_context Tls;
  struct Peer *Other;
  size_t Waiting;
  unsigned char Inbox[4096];
};

static mbedtls_ctr_drbg_context Generator;

static int repeatableEntropy(void *Context, unsigned char *Bytes, size_t Size) {
  while (Size--)
    *Bytes++ = (unsigned char)nextRandom();
  return 0;
}

static int transmit(void *Context, const unsigned char *Bytes, size_t Size) {
  struct Peer *To = ((struct Peer *)Context)->Other;
  REQUIRE(To->Waiting + Size <= sizeof To->Inbox);
  memcpy(To->Inbox + To->Waiting, Bytes, Size);
  To->Waiting += Size;
  mixBytes(Bytes, Size);
  return (int)Size;
}

static int receive(void *Context, unsigned char *Bytes, size_t Size) {
  struct Peer *Self = Context;
  if (Self->Waiting < Size)
    return MBEDTLS_ERR_SSL_WANT_READ;
  memcpy(Bytes, Self->Inbox, Size);
  Self->Waiting -= Size;
  memmove(Self->Inbox, Self->Inbox + Size, Self->Waiting);
  return (int)Size;
}

static void setUp(struct Peer *Self, struct Peer *Other, int Role,
                  const int *Suites) {
  static const unsigned char Key[16] = "a pre-shared key", Name[4] = "node";
  Self->Other = Other;
  mbedtls_ssl_config_init(&Self->Config);
  REQUIRE(!mbedtls_ssl_config_defaults(&Self->Config, Role,
                                       MBEDTLS_SSL_TRANSPORT_STREAM,
                                       MBEDTLS_SSL_PRESET_DEFAULT));
  mbedtls_ssl_conf_rng(&Self->Config, mbedtls_ctr_drbg_random, &Generator);
  mbedtls_ssl_conf_ciphersuites(&Self->Config, Suites);
  REQUIRE(!mbedtls_ssl_conf_psk(&Self->Config, Key, 16, Name, 4));
  mbedtls_ssl_init(&Self->Tls);
  REQUIRE(!mbedtls_ssl_setup(&Self->Tls, &Self->Config));
  mbedtls_ssl_set_bio(&Self->Tls, Self, transmit, receive, 0);
}

static void tearDown(struct Peer *Self) {
  mbedtls_ssl_free(&Self->Tls);
  mbedtls_ssl_config_free(&Self->Config);
}

static int finishesHandshake(struct Peer *Self) {
  int Status = mbedtls_ssl_handshake(&Self->Tls);
  REQUIRE(!Status || Status == MBEDTLS_ERR_SSL_WANT_READ);
  return !Status;
}

static void converse(int Suite) {
  static struct Peer Client, Server;
  const int Suites[] = {Suite, 0};
  setUp(&Client, &Server, MBEDTLS_SSL_IS_CLIENT, Suites);
  setUp(&Server, &Client, MBEDTLS_SSL_IS_SERVER, Suites);
  while (finishesHandshake(&Client) + finishesHandshake(&Server) < 2)
    continue;

  unsigned char Sent[600], Received[600];
  repeatableEntropy(0, Sent, sizeof Sent);
  for (int Size = 20; Size <= 600; Size += 20) {
    REQUIRE(mbedtls_ssl_write(&Client.Tls, Sent, Size) == Size);
    REQUIRE(mbedtls_ssl_read(&Server.Tls, Received, Size) == Size);
    REQUIRE(!memcmp(Sent, Received, Size));
  }
  tearDown(&Client);
  tearDown(&Server);
}

int main(int Count, char **Arguments) {
  mbedtls_ctr_drbg_init(&Generator);
  REQUIRE(!mbedtls_ctr_drbg_seed(&Generator, repeatableEntropy, 0, 0, 0));
  for (int Round = atoi(Arguments[1]); Round > 0; --Round) {
    converse(MBEDTLS_TLS_ECDHE_PSK_WITH_CHACHA20_POLY1305_SHA256);
    converse(MBEDTLS_TLS_PSK_WITH_AES_128_GCM_SHA256);
  }
  return printChecksum();
}
