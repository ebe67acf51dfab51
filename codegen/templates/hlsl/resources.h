{%- for object in objects %}
{%- if object.doc %}
/* {{ object.doc }} */
{%- endif %}
struct __{{ object.name }} {
  enum { {{ object.constants }} };
};
{%- endfor %}

template <class Object> struct {{ name }} {
  {% if parameters %}template <{{ parameters }}> {% endif %}struct Resource {
    /* Lowering reads the facts of the resource back from the lengths of these arrays. */
    typedef {{ element }} Contents[1 + Object::KIND][1 + Object::IS_ORDERED][1 + {{ is_signed }}][1 + {{ samples }}];
    __hlsl_resource_t {{ attributes }} [[hlsl::contained_type(Contents)]] __handle;
    /* LLVM would turn the copy of a struct of up to 8 bytes into a load of an integer. */
    uint __padding[2];
    typedef __decltype(__handle) Handle;
{%- if has_texels %}
    typedef vector<Elem<T>, 4> Four;
    typedef vector<Elem<T>, 5> Five;
{%- endif %}
{%- if has_coordinates %}
    static const int COORDINATES = Object::COORDINATES;
    typedef Lanes<float, COORDINATES> Coordinates;
    typedef Lanes<int, COORDINATES> Position;
    typedef Lanes<int, COORDINATES + 1> MipPosition;
    typedef Lanes<uint, COORDINATES> Index;
    typedef Lanes<int, Object::OFFSETS> Offsets;
    typedef Lanes<float, Object::GRADIENTS> Gradient;
{%- endif %}

    /* Clang calls one of these to bind a resource. */
    static Resource __createFromBinding(uint slot, uint space, int count, uint index, Name name) {
      Resource bound;
      bound.__handle = __builtin_hlsl_resource_handlefrombinding(
          bound.__handle, slot, space, count, index, name);
{%- for subscript in subscripts %}
      bound.{{ subscript.member }}.__handle = bound.__handle;
{%- endfor %}
      return bound;
    }
    static Resource __createFromImplicitBinding(uint order, uint space, int count, uint index, Name name) {
      Resource bound;
      bound.__handle = __builtin_hlsl_resource_handlefromimplicitbinding(
          bound.__handle, order, space, count, index, name);
{%- for subscript in subscripts %}
      bound.{{ subscript.member }}.__handle = bound.__handle;
{%- endfor %}
      return bound;
    }
{%- for subscript in subscripts %}

    /* What `{{ subscript.member }}[{{ subscript.operand }}]` yields. */
    struct __{{ subscript.member }}_slice {
      Handle __handle;
      uint __padding[2];
      {{ subscript.operand_type }} {{ subscript.operand }};
{{ subscript.method }}
    };
    struct __{{ subscript.member }} {
      Handle __handle;
      __{{ subscript.member }}_slice operator[]({{ subscript.operand_type }} {{ subscript.operand }}) const {
        __{{ subscript.member }}_slice slice;
        slice.__handle = __handle;
        slice.{{ subscript.operand }} = {{ subscript.operand }};
        return slice;
      }
    } {{ subscript.member }};
{%- endfor %}
{%- for method in methods %}

{{ method }}
{%- endfor %}
  };
};
{% for object in objects %}
{%- if has_texels %}
template <class T = float4> struct __{{ object.name }}_ : {{ name }}<__{{ object.name }}>::Resource<T> {};
#define {{ object.name }} __dxtab::__{{ object.name }}_<>::Resource
{%- elif parameters %}
#define {{ object.name }} __dxtab::{{ name }}<__dxtab::__{{ object.name }}>::Resource
{%- else %}
typedef {{ name }}<__{{ object.name }}>::Resource __{{ object.name }}_;
#define {{ object.name }} __{{ object.name }}_
{%- endif %}
{%- endfor %}
