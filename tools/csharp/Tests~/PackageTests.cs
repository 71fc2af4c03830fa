using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace Camber.Tests
{
    /// <summary>The rules of a Unity package that can be checked without Unity.</summary>
    internal static class PackageTests
    {
        private const string Root = "tools/csharp";

        public static void AllThatUnitySeesHasAMetaFileWithAGuidOfItsOwn()
        {
            ILookup<bool, string> seen = Seen(Root).ToLookup(path => Path.GetExtension(path) == ".meta");
            var unpaired = new HashSet<string>(seen[false].Select(path => path + ".meta"));
            unpaired.SymmetricExceptWith(seen[true]);
            Assert.True(unpaired.Count == 0, $"these are paired (see write_meta.sh): {string.Join(" ", unpaired)}");
            IEnumerable<string> guids = seen[true].Select(path => Find(path, "\nguid: ([0-9a-f]{32})\n"));
            Assert.Equal(seen[true].Count(), guids.Distinct().Count());
        }

        public static void EachFileThatUnityCompilesTurnsNullableOnByItself()
        {
            string[] sources = Seen(Root).Concat(Seen($"{Root}/Samples~"))
                .Where(path => Path.GetExtension(path) == ".cs")
                .ToArray();
            Assert.True(sources.Length > 0, "there are sources");
            foreach (string path in sources)
                Assert.True(File.ReadLines(path).First() == "#nullable enable", $"{path} does");
        }

        public static void TheManifestHasCambersVersionItsLicenceAndTheSample()
        {
            string version = Find("core/camber/base.h", "CAMBER_VERSION \"(.*)\"");
            Assert.Equal(version, Find($"{Root}/package.json", "\"version\": \"(.*)\""));
            Assert.Equal(version, typeof(CamberClient).Assembly.GetName().Version.ToString(3));
            Assert.Equal(File.ReadAllText("LICENSE"), File.ReadAllText($"{Root}/LICENSE"));
            string sample = Find($"{Root}/package.json", "\"path\": \"(.*)\"");
            Assert.True(File.Exists($"{Root}/{sample}/KartsRace.cs"), "the sample is there");
        }

        private static string Find(string path, string pattern)
        {
            Match match = Regex.Match(File.ReadAllText(path), pattern);
            Assert.True(match.Success, $"{path} has {pattern}");
            return match.Groups[1].Value;
        }

        private static IEnumerable<string> Seen(string folder) => Directory.GetFileSystemEntries(folder)
            .Where(path => !path.EndsWith('~') && !Path.GetFileName(path).StartsWith('.'))
            .SelectMany(path => (Directory.Exists(path) ? Seen(path) : Array.Empty<string>()).Append(path));
    }
}
