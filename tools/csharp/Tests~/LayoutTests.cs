using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Camber.Tests
{
    /// <summary>The package's view of the C library, against the C compiler's.</summary>
    internal static class LayoutTests
    {
        private const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly Type[] s_types = typeof(CamberClient).Assembly.GetTypes();

        private static Type[] Structs =>
            s_types.Where(type => Regex.IsMatch(type.FullName, @"^Camber\.Native\.C[A-Z]\w+$")).ToArray();

        public static void StructsHaveTheSizesAndOffsetsOfTheHeaders()
        {
            var claims = new List<string>();
            foreach (Type type in Structs)
            {
                string name = $"camber_{Snake(type.Name[1..])}";
                claims.Add($"sizeof({name}) == {Marshal.SizeOf(type)}");
                foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public))
                {
                    string member = Snake(field.Name);
                    claims.Add($"offsetof({name}, {member}) == {Marshal.OffsetOf(type, field.Name)}");
                    claims.Add($"sizeof((({name} *)0)->{member}) == {SizeOf(field)}");
                    int isReal = field.FieldType == typeof(double) ? 1 : 0;
                    claims.Add($"_Generic((({name} *)0)->{member}, double: 1, default: 0) == {isReal}");
                }
            }
            Assert.Equal(18, Structs.Length);
            Compile(claims);
        }

        public static void ConstantsAreThoseOfTheHeaders() => Compile(
            Constants<CamberStatus>("CAMBER_")
                .Concat(Constants<ValueKind>("CAMBER_"))
                .Concat(Constants<CarKind>("CAMBER_"))
                .Concat(Constants<Fate>("CAMBER_"))
                .Concat(Constants<RacePhase>("CAMBER_RACE_"))
                .Concat(Constants<Buttons>("CAMBER_").Skip(1))
                .Append($"CAMBER_MAX_ID_BYTES == {EntityId.MaxBytes}")
                .Append("sizeof(camber_value) == sizeof(void *)"));

        public static void EveryImportIsInTheLibraryAndNeedsNoMarshalling()
        {
            MethodInfo[] imports = s_types.SelectMany(type => type.GetMethods(Statics))
                .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl))
                .ToArray();
            Assert.True(imports.Length > 0, "there are imports");
            foreach (MethodInfo import in imports)
            {
                Marshal.Prelink(import);
                foreach (ParameterInfo each in import.GetParameters().Append(import.ReturnParameter))
                    Assert.True(IsBlittable(each.ParameterType), $"{import.Name} is blittable");
            }
            foreach (Type type in Structs)
                Assert.True(IsBlittable(type), $"{type.Name} is blittable");
        }

        public static void CallbacksAreStaticAndMarkedForCompilingAheadOfTime()
        {
            Delegate[] callbacks = s_types.SelectMany(type => type.GetFields(Statics))
                .Where(field => field.FieldType.IsDefined(typeof(UnmanagedFunctionPointerAttribute)))
                .Select(field => (Delegate)field.GetValue(null))
                .ToArray();
            Assert.Equal(3, callbacks.Length);
            foreach (MethodInfo method in callbacks.Select(callback => callback.Method))
            {
                Assert.True(method.IsStatic, $"{method.Name} is static");
                Assert.Equal("MonoPInvokeCallbackAttribute", method.CustomAttributes.Single().AttributeType.Name);
            }
        }

        private static string Snake(string name) =>
            Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

        private static int SizeOf(FieldInfo field) => field.FieldType switch
        {
            _ when field.GetCustomAttribute<FixedBufferAttribute>() is { } array =>
                array.Length * Marshal.SizeOf(array.ElementType),
            { IsPointer: true } => IntPtr.Size,
            { IsEnum: true } type => Marshal.SizeOf(Enum.GetUnderlyingType(type)),
            var type => Marshal.SizeOf(type),
        };

        private static bool IsBlittable(Type type)
        {
            if (type.IsPrimitive || type.IsPointer)
                return type != typeof(bool) && type != typeof(char);
            return type.IsValueType && type
                .GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .All(field => IsBlittable(field.FieldType));
        }

        private static IEnumerable<string> Constants<T>(string prefix) where T : Enum =>
            Enum.GetValues(typeof(T)).Cast<Enum>()
                .Select(each => $"{prefix}{Snake($"{each}").ToUpperInvariant()} == {each:D}");

        private static void Compile(IEnumerable<string> claims)
        {
            using var folder = new Folder();
            File.WriteAllLines(
                folder["claims.c"],
                claims.Select(claim => $"_Static_assert({claim}, \"{claim}\");")
                    .Prepend("#include \"camber_client.h\""));
            string compiler = Environment.GetEnvironmentVariable("CC") ?? "cc";
            Child.Run(compiler, $"-fsyntax-only -Icore -Itools/client \"{folder["claims.c"]}\"");
        }
    }
}
