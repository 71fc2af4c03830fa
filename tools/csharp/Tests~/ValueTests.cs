using System;
using System.Collections.Generic;
using System.Linq;

namespace Camber.Tests
{
    internal static class ValueTests
    {
        private static Value Sample => Value.Map(
            ("text", "Zoë \"🏁\"\n"),
            ("numbers", Value.List(3, -0.5, 300)),
            ("yes", true),
            ("nothing", Value.Null),
            ("left out", (string?)null),
            ("bytes", Value.Bytes(new byte[] { 0, 1, 255 })));

        public static void WhatIsBuiltReadsBack()
        {
            Value map = Sample;
            Assert.Equal(5, map.Count);
            Assert.Equal("Zoë \"🏁\"\n", map["text"].Text.ToString());
            Assert.Equal(-0.5, map["numbers"][1].Number);
            Assert.Equal(302.5, map["numbers"].Sum(each => each.Number));
            Assert.True(map["yes"].IsTrue, "true is true");
            Assert.Equal(ValueKind.Null, map["nothing"].Kind);
            Assert.Equal("00-01-FF", BitConverter.ToString(map["bytes"].ToBytes()));
        }

        public static void AValuePrintsAsJson() => Assert.Equal(
            "{\"text\":\"Zoë \\\"🏁\\\"\\u000a\",\"numbers\":[3,-0.5,300]," +
            "\"yes\":true,\"nothing\":null,\"bytes\":\"AAH/\"}",
            Sample.ToString());

        public static void WhatIsMissingOrOfAnotherKindReadsAsNothing()
        {
            Value map = Sample;
            foreach (Value value in new[] { default, map["no"]["such"], map["numbers"][3], map[-1], map["nothing"] })
            {
                Assert.True(!value.Exists && !value.IsTrue && value.Text.IsEmpty, "it is nothing");
                Assert.Equal(
                    (0.0, null, 0, 0), (value.Number, value.NumberOrNull, value.Count, value.ToBytes().Length));
                Assert.True(!value.GetEnumerator().MoveNext(), "it has no items");
            }
            Assert.True(!Sample["numbers"].Entries.MoveNext(), "a list has no entries");
        }

        public static void AWalkSurvivesTheCollectorMovingTheValue()
        {
            var keys = new List<string>();
            foreach ((Utf8Text key, Value value) in Sample.Entries)
            {
                GC.Collect();
                keys.Add($"{key}:{value.Kind}");
            }
            Assert.Equal("text:Text numbers:List yes:Bool nothing:Null bytes:Bytes", string.Join(" ", keys));
        }

        public static void TextsCompareWholeAtAnyLength()
        {
            string[] texts = { "a", "é", new string('k', 511), new string('k', 512), new string('é', 900) };
            foreach (string text in texts)
            {
                Value map = Value.Map((text, text));
                Utf8Text found = map[text].Text;
                Assert.True(found == text && found == map[0].Text, "it equals itself");
                Assert.True(found != text + "k" && found != text[1..] && found != text + "\0", "it equals no other");
            }
        }

        public static void AnIdIsAKeyOfUpTo63Bytes()
        {
            var ids = new Dictionary<EntityId, int> { [new EntityId("Car")] = 1, [new EntityId("Car#2")] = 2 };
            Assert.Equal(2, ids[((Value)"Car#2").Text.ToId()]);
            Assert.True(new EntityId("Car") != new EntityId("Car#2"), "a prefix is another id");
            Assert.True(default(EntityId) == "", "the default id is empty");
            Assert.Equal(new string('x', 63), new EntityId(new string('x', 63)).ToString());
            Assert.Throws<ArgumentException>(() => new EntityId(new string('é', 32)));
        }

        public static void WhatCCannotHoldIsRefused()
        {
            Assert.Throws<ArgumentException>(() => (Value)"a\0b");
            Assert.Throws<ArgumentNullException>(() => Value.Map((null!, 1)));
            Value nested = 1;
            for (int depth = 0; depth < 32; depth++)
                nested = Value.List(nested);
            Assert.Throws<ArgumentException>(() => Value.List(nested));
        }

        public static void AnInputIsClampedAndRounded()
        {
            var input = new DriverInput(-3, 0.2, double.NaN, Buttons.Rescue);
            Assert.Equal(
                (-1.0, 51 / 255.0, 0.0, Buttons.Rescue), (input.Throttle, input.Brake, input.Steer, input.Buttons));
            Assert.Equal(32 / 127.0, new DriverInput(0, 0, 0.25).Steer);
        }
    }
}
