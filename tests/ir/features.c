// As many kinds of IR as a short C file can make clang write.
typedef float float4 __attribute__((ext_vector_type(4)));
struct node { struct node *next; unsigned kind : 3, flags : 9; union { int i; float f; } as; };
struct __attribute__((packed)) record { char tag; long long id; float4 colour; };
enum mode { OFF = -1, ON = 1 };

int printf(const char *, ...);
int old_style();
static struct node second = {0, 1, 2, {.f = 0.1f}};
struct node first = {&second};
const char *names[] = {"a\"b", &"\xff\n"[1]};
#ifndef __x86_64__
#define _Thread_local
#define VARIABLE(count) 8
#else
#define VARIABLE(count) count
#endif
_Thread_local long double precise = 1.5L;
int counter __attribute__((section("counters"), aligned(64), used));
extern int other_name __attribute__((alias("counter")));

struct record copy(struct record in, enum mode mode) {
  in.colour = in.colour.wzyx * (float)mode;
  return in;
}

int sum(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  int values[VARIABLE(count)], total = 0;
  for (int i = 0; i < count; i++) total += values[i] = __builtin_va_arg(list, int);
  __builtin_va_end(list);
  return total + values[0];
}

__attribute__((weak)) int walk(struct node *restrict at, int (*visit)(int), _Complex float z) {
  int expected = 0;
  __asm__ volatile("nop ; \"text\"" ::: "memory");
again:
  switch (at->kind) {
  case 0: return visit(at->as.i) + old_style(1, 2.0);
  case 1: __atomic_fetch_add(&counter, at->flags, __ATOMIC_ACQ_REL); break;
  case 2: __atomic_compare_exchange_n(&counter, &expected, 1, 1, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED); break;
  default: __builtin_unreachable();
  }
  if (__builtin_expect((at = at->next) != 0, 1)) goto again;
  return printf("%f", __real__(z * z));
}
