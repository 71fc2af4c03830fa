using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading;

namespace Camber.Tests
{
    /// <summary>
    /// Runs the public static methods of the classes called *Tests, each class on a thread of its
    /// own. Words pick the tests whose names hold one, and -WORD leaves those out. Start it in the
    /// repository's root.
    /// </summary>
    internal static class Runner
    {
        private static int s_failures;

        public static int Main(string[] words)
        {
            MethodInfo[] tests = typeof(Runner).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => IsPicked(NameOf(test), words))
                .ToArray();
            Thread[] threads = tests.GroupBy(test => test.DeclaringType)
                .Select(suite => new Thread(() => suite.ToList().ForEach(Run)))
                .ToArray();
            Array.ForEach(threads, thread => thread.Start());
            Array.ForEach(threads, thread => thread.Join());
            string runtime = RuntimeInformation.FrameworkDescription.Split('(')[0].Trim();
            Console.WriteLine($"{runtime}: {tests.Length - s_failures} of {tests.Length} passed");
            return tests.Length > 0 && s_failures == 0 ? 0 : 1;
        }

        private static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        private static bool IsPicked(string name, string[] words)
        {
            ILookup<bool, string> given = words.ToLookup(word => word.StartsWith('-'), word => word.TrimStart('-'));
            return !given[true].Any(name.Contains) && (!given[false].Any() || given[false].Any(name.Contains));
        }

        private static void Run(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Interlocked.Increment(ref s_failures);
                Console.WriteLine($"FAILED {NameOf(test)}: {failure.InnerException}");
            }
        }
    }
}
