#nullable enable
using System;
using System.Globalization;
using System.Text;

namespace Camber
{
    /// <summary>Writes a value in JSON's notation, with bytes as base 64.</summary>
    internal static class ValuePrinter
    {
        public static string Print(Value value) => Append(new StringBuilder(), value).ToString();

        private static StringBuilder Append(StringBuilder to, Value value) => value.Kind switch
        {
            ValueKind.Null => to.Append("null"),
            ValueKind.Bool => to.Append(value.IsTrue ? "true" : "false"),
            ValueKind.Number => to.Append(value.Number.ToString("R", CultureInfo.InvariantCulture)),
            ValueKind.Text => Quote(to, value.Text.ToString()),
            ValueKind.Bytes => Quote(to, Convert.ToBase64String(value.ToBytes())),
            ValueKind.List => AppendItems(to.Append('['), value, keyed: false).Append(']'),
            ValueKind.Map => AppendItems(to.Append('{'), value, keyed: true).Append('}'),
            _ => to,
        };

        private static StringBuilder AppendItems(StringBuilder to, Value whole, bool keyed)
        {
            string comma = "";
            for (Value.Enumerator items = whole.GetEnumerator(); items.MoveNext(); comma = ",")
            {
                to.Append(comma);
                if (keyed)
                    Quote(to, items.Key.ToString()).Append(':');
                Append(to, items.Current);
            }
            return to;
        }

        private static StringBuilder Quote(StringBuilder to, string text)
        {
            to.Append('"');
            foreach (char each in text)
            {
                if (each < ' ')
                    to.Append("\\u").Append(((int)each).ToString("x4", CultureInfo.InvariantCulture));
                else if (each is '"' or '\\')
                    to.Append('\\').Append(each);
                else
                    to.Append(each);
            }
            return to.Append('"');
        }
    }
}
