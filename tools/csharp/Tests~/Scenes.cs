namespace Camber.Tests
{
    /// <summary>Small scenes, made of one car and the components of a second entity.</summary>
    internal static class Scenes
    {
        public static Value Straight => Value.Map(("points", Value.List(Point(0), Point(100), Point(200))));

        public static Value With(params (string, Value)[] components) => Value.Map(
            ("World", Value.Map(("components", Value.Map(components)))),
            ("Car", Value.Map(
                ("tags", Value.List("player")),
                ("components", Value.Map(("CarDrive", Value.Map()))))));

        private static Value Point(double z) => Value.Map(("x", 0), ("z", z), ("width", 80));
    }
}
