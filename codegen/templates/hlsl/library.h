/* {{ banner }} */

/* HLSL's standard library, for clang 23. Pass `-I` with the folder of this file, and clang includes
 * it by itself. `dxtab lower` turns the IR into DXIL. */

#ifndef DXTAB_HLSL_H
#define DXTAB_HLSL_H
#pragma clang system_header

#if __clang_major__ < 23
#error "dxtab's hlsl.h needs clang 23"
#endif

namespace __dxtab {

/* == Scalars, vectors and matrices == */

/* These are `vector<name, rows>` and `matrix<name, rows, columns>`, which take clang longer. */
#define DXTAB_ROW(name, rows) \
  typedef name name##rows __attribute__((ext_vector_type(rows))); \
  typedef name name##rows##x1 __attribute__((matrix_type(rows, 1))); \
  typedef name name##rows##x2 __attribute__((matrix_type(rows, 2))); \
  typedef name name##rows##x3 __attribute__((matrix_type(rows, 3))); \
  typedef name name##rows##x4 __attribute__((matrix_type(rows, 4)));
#define DXTAB_SHAPES(name) \
  DXTAB_ROW(name, 1) DXTAB_ROW(name, 2) DXTAB_ROW(name, 3) DXTAB_ROW(name, 4)
#define DXTAB_SCALAR(base, name) typedef base name; DXTAB_SHAPES(name)

/* A shader sees what is in this namespace, and nothing else of `__dxtab`. */
inline namespace library {
DXTAB_SHAPES(bool)
DXTAB_SHAPES(int)
DXTAB_SHAPES(half)
DXTAB_SHAPES(float)
DXTAB_SHAPES(double)
DXTAB_SCALAR(unsigned int, uint)
DXTAB_SCALAR(unsigned int, dword)
DXTAB_SCALAR(int, int32_t)
DXTAB_SCALAR(unsigned int, uint32_t)
DXTAB_SCALAR(long, int64_t)
DXTAB_SCALAR(unsigned long, uint64_t)
DXTAB_SCALAR(float, float32_t)
DXTAB_SCALAR(double, float64_t)
DXTAB_SCALAR(half, min16float)
DXTAB_SCALAR(half, min10float)
typedef unsigned int int8_t4_packed, uint8_t4_packed;
#ifdef __HLSL_ENABLE_16_BIT
DXTAB_SCALAR(half, float16_t)
DXTAB_SCALAR(short, int16_t)
DXTAB_SCALAR(unsigned short, uint16_t)
DXTAB_SCALAR(short, min16int)
DXTAB_SCALAR(short, min12int)
DXTAB_SCALAR(unsigned short, min16uint)
#else
DXTAB_SCALAR(int, min16int)
DXTAB_SCALAR(int, min12int)
DXTAB_SCALAR(unsigned int, min16uint)
#endif
}

#ifndef __HLSL_ENABLE_16_BIT
/* The library names these either way. A shader that lacks them may define its own. */
DXTAB_SCALAR(int, int16_t)
DXTAB_SCALAR(unsigned int, uint16_t)
#endif

#undef DXTAB_ROW
#undef DXTAB_SHAPES
#undef DXTAB_SCALAR

/* == The types in signatures == */

template <bool Test, class Yes, class No> struct Choose { typedef Yes Type; };
template <class Yes, class No> struct Choose<false, Yes, No> { typedef No Type; };

/* The element and the size of a number. A vector has no rows, and a scalar no columns either. Any
 * other type has no element, so that a function of the library does not take it. */
template <class T, bool = __is_arithmetic(T), bool = __is_enum(T)> struct Parts {
  static const bool is_number = false;
  static const int rows = 0, columns = 0;
};
template <class E, int R, int C> struct Sized {
  typedef E Element;
  static const bool is_number = true;
  static const int rows = R, columns = C, count = (R ? R : 1) * (C ? C : 1);
};
template <class T> struct Parts<T, true, false> : Sized<T, 0, 0> {};
template <class T> struct Parts<T, false, true> : Sized<__underlying_type(T), 0, 0> {};
template <class E, int N> struct Parts<vector<E, N>, false, false> : Sized<E, 0, N> {};
template <class E, int R, int C> struct Parts<matrix<E, R, C>, false, false> : Sized<E, R, C> {};

template <class E, int R, int C> struct Build { typedef matrix<E, R, C> Type; };
template <class E, int N> struct Build<E, 0, N> { typedef vector<E, N> Type; };
template <class E> struct Build<E, 0, 0> { typedef E Type; };

/* Clang substitutes an alias at each use, even in a template that nothing calls. So these only
 * name a member of a class, which is not looked at until it is needed. */
template <class T, class E> struct Reshaped : Build<E, Parts<T>::rows, Parts<T>::columns> {};
template <class T> struct Flattened
    : Build<typename Parts<T>::Element, 0, Parts<T>::count == 1 ? 0 : Parts<T>::count> {};
template <class E, int N> struct Spread : Build<E, 0, (N > 1 ? N : 0)> {};

/* A vector of N elements, or a scalar if there is at most one. */
template <class E, int N> using Lanes = typename Spread<E, N>::Type;
template <class T> using Elem = typename Parts<T>::Element;
/* The shape of T, with another element. */
template <class T, class E> using Like = typename Reshaped<T, E>::Type;
/* All the numbers of T as one vector, or as a scalar if there is only one. */
template <class T> using Flat = typename Flattened<T>::Type;
template <class T, class Yes, class No>
using Signed = typename Choose<__is_signed(Elem<T>), Yes, No>::Type;

/* What arguments convert to. A single number takes the shape of the others, and of two vectors or
 * matrices the longer is cut. */
template <class... T> struct Join;
template <class T> struct Join<T> : Parts<T> {};
template <class A, class B, class... Rest> struct Join<A, B, Rest...> {
  typedef Parts<A> First;
  typedef Join<B, Rest...> Others;
  typedef __remove_cvref(__decltype(true ? Elem<A>() : typename Others::Element())) Element;
  static const bool takes_first = Others::count == 1, takes_others = First::count == 1;
  static const int rows = takes_first ? First::rows : takes_others ? Others::rows
      : First::rows < Others::rows ? First::rows : Others::rows;
  static const int columns = takes_first ? First::columns : takes_others ? Others::columns
      : First::columns < Others::columns ? First::columns : Others::columns;
  static const int count = (rows ? rows : 1) * (columns ? columns : 1);
};

/* The element types of a function's T. Any other converts to the first. */
template <class Default, class... Others> struct Among {
  template <class E> using Pick = typename Choose<(__is_same(E, Others) || ...), E, Default>::Type;
};
/* It has a `Type` only if all arguments are numbers. */
template <bool AreNumbers, class Elements, class... Arguments> struct Converted {};
template <class Elements, class... Arguments> struct Converted<true, Elements, Arguments...> {
  typedef Join<Arguments...> Joined;
  typedef typename Elements::template Pick<typename Joined::Element> Element;
  typedef typename Build<Element, Joined::rows, Joined::columns>::Type Type;
};
template <class Elements, class... Arguments>
struct Common : Converted<(Parts<Arguments>::is_number && ...), Elements, Arguments...> {};
/* An argument that lends only its shape, since any other element outranks `bool`. */
template <class T> struct Shape {};
template <class T>
struct Parts<Shape<T>, false, false> : Sized<bool, Parts<T>::rows, Parts<T>::columns> {};

/* The operands and the result of `mul`. A vector is a row on the left and a column on the right. */
template <class A, class B, class = Elem<A>, class = Elem<B> > struct Product {
  typedef Parts<A> L;
  typedef Parts<B> R;
  typedef typename Join<Elem<A>, Elem<B> >::Element E;
  static const bool scales = L::columns == 0 || R::columns == 0, has_matrix = L::rows || R::rows;
  static const int depth = R::rows ? R::rows : R::columns;
  static const int inner = L::columns < depth ? L::columns : depth;
  typedef typename Build<E, L::rows, scales ? L::columns : inner>::Type Left;
  typedef typename Build<E, scales || !R::rows ? R::rows : inner,
      scales || R::rows ? R::columns : inner>::Type Right;
  typedef typename Build<E, L::rows && R::rows ? L::rows : 0, R::rows ? R::columns : L::rows>::Type Sum;
  typedef typename Choose<scales, typename Choose<L::columns == 0, Right, Left>::Type, Sum>::Type Result;
};

/* What `Load` reads of a byte-address buffer: for a matrix, its numbers row by row. */
template <class T> struct InBytes { typedef T Type; };
template <class E, int R, int C> struct InBytes<matrix<E, R, C> > : Flattened<matrix<E, R, C> > {};
template <class T> using Loaded = typename InBytes<T>::Type;

/* HLSL cannot spell a reference or a pointer, but `__decltype` can name one. */
template <class T> struct Places {
  static groupshared T shared;
  typedef __decltype((shared)) Shared;
  static T elsewhere;
  typedef __decltype((elsewhere)) Resource;
};
template <class T> using InGroup = typename Places<T>::Shared;
template <class T> using InResource = typename Places<T>::Resource;
typedef __decltype(+"") Name;

/* == Rules and builtins, which `dxtab lower` expands == */
{% for declaration in callees %}
{{ declaration }}
{%- endfor %}

inline namespace library {
{%- for declaration in named_builtins %}
{{ declaration }}
{%- endfor %}
{%- for definition in definitions %}

{{ definition }}
{%- endfor %}
}
}

namespace hlsl {
using namespace __dxtab::library;
}

/* Keywords that clang 23 lacks. */
#ifndef discard
#define discard __builtin_hlsl_elementwise_clip(-1.0f)
#endif
#ifndef globallycoherent
#define globallycoherent _Pragma("GCC warning \"globallycoherent is ignored: other thread groups may not see the writes\"")
#endif
#ifndef NumThreads
#define NumThreads numthreads
#endif
#ifndef uniform
#define uniform
#endif
{%- for keyword in ["snorm", "unorm"] %}
#ifndef {{ keyword }}
#define {{ keyword }} _Pragma("GCC error \"clang cannot record `{{ keyword }}`; with `-D {{ keyword }}=` the resource is declared as one of plain floats\"")
#endif
{%- endfor %}
{%- for heap in ["ResourceDescriptorHeap", "SamplerDescriptorHeap"] %}
#ifndef {{ heap }}
#define {{ heap }} _Pragma("GCC error \"clang cannot take a resource from `{{ heap }}`; index an unbounded array of resources\"") {{ heap }}
#endif
{%- endfor %}

#endif /* DXTAB_HLSL_H */
