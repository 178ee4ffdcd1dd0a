// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// TCP streams and fragmented datagrams over a link that loses packets. The link
// is a queue in memory that leads back to the same stack.
#include <lwip/init.h>
#include <lwip/ip.h>
#include <lwip/tcp.h>
#include <lwip/timeouts.h>
#include <lwip/udp.h>

#include "workload.h"

enum { Port = 7, QueueSize = 64, StreamSize = 60000 };

static struct netif Link;
static struct pbuf *Queue[QueueSize];
static unsigned Head, Tail, Milliseconds, Received, Closed;
static unsigned char Payload[1500];

u32_t sys_now(void) { return Milliseconds; }

static err_t transmit(struct netif *From, struct pbuf *Packet,
                      const ip4_addr_t *To) {
  if (nextRandom() % 32 && Tail - Head < QueueSize) {
    struct pbuf *Copy = pbuf_clone(PBUF_RAW, PBUF_RAM, Packet);
    if (Copy)
      Queue[Tail++ % QueueSize] = Copy;
  }
  return ERR_OK;
}

static err_t setUpLink(struct netif *Self) {
  Self->output = transmit;
  Self->mtu = 576;
  Self->flags = NETIF_FLAG_LINK_UP;
  return ERR_OK;
}

static void tick(void) {
  while (Head != Tail)
    Link.input(Queue[Head++ % QueueSize], &Link);
  Milliseconds += 50;
  sys_check_timeouts();
}

static void consume(struct pbuf *Packet) {
  for (struct pbuf *Part = Packet; Part; Part = Part->next)
    mixBytes(Part->payload, Part->len);
  pbuf_free(Packet);
}

static void onDatagram(void *Context, struct udp_pcb *Self, struct pbuf *Packet,
                       const ip_addr_t *From, u16_t FromPort) {
  consume(Packet);
}

static err_t onSegment(void *Context, struct tcp_pcb *Self, struct pbuf *Packet,
                       err_t Status) {
  if (!Packet) {
    Closed = 1;
    return tcp_close(Self);
  }
  Received += Packet->tot_len;
  tcp_recved(Self, Packet->tot_len);
  consume(Packet);
  return ERR_OK;
}

static err_t onAccept(void *Context, struct tcp_pcb *Self, err_t Status) {
  if (Self)
    tcp_recv(Self, onSegment);
  return Status;
}

static void onError(void *Context, err_t Status) { REQUIRE(!Status); }

static void stream(void) {
  struct tcp_pcb *Client = tcp_new();
  REQUIRE(Client && !tcp_connect(Client, &Link.ip_addr, Port, 0));
  tcp_err(Client, onError);
  unsigned Sent = Received = Closed = 0;
  while (Sent < StreamSize) {
    u16_t Size = 1 + nextRandom() % 300;
    if (!tcp_write(Client, Payload, Size, TCP_WRITE_FLAG_COPY)) {
      Sent += Size;
      continue;
    }
    tcp_output(Client);
    tick();
  }
  tcp_err(Client, 0);
  REQUIRE(!tcp_close(Client));
  for (int Ticks = 0; !Closed && Ticks < 100000; ++Ticks)
    tick();
  REQUIRE(Received == Sent);
}

static void sendDatagrams(struct udp_pcb *Socket) {
  for (u16_t Size = 30; Size <= sizeof Payload; Size += 30) {
    struct pbuf *Packet = pbuf_alloc(PBUF_TRANSPORT, Size, PBUF_RAM);
    REQUIRE(Packet && !pbuf_take(Packet, Payload, Size));
    // Nothing listens on the next port, which ICMP reports.
    udp_sendto(Socket, Packet, &Link.ip_addr, Port + (Size % 300 == 0));
    pbuf_free(Packet);
    tick();
  }
}

int main(int Count, char **Arguments) {
  for (size_t I = 0; I < sizeof Payload; ++I)
    Payload[I] = (unsigned char)nextRandom();
  ip4_addr_t Address, Mask;
  IP4_ADDR(&Address, 192, 0, 2, 1);
  IP4_ADDR(&Mask, 255, 255, 255, 0);
  lwip_init();
  netif_set_up(netif_add(&Link, &Address, &Mask, 0, 0, setUpLink, ip_input));

  struct tcp_pcb *Server = tcp_new();
  REQUIRE(!tcp_bind(Server, IP_ADDR_ANY, Port));
  tcp_accept(tcp_listen(Server), onAccept);
  struct udp_pcb *Socket = udp_new();
  REQUIRE(!udp_bind(Socket, IP_ADDR_ANY, Port));
  udp_recv(Socket, onDatagram, 0);

  for (int Round = atoi(Arguments[1]); Round > 0; --Round) {
    stream();
    sendDatagrams(Socket);
  }
  return printChecksum();
}
