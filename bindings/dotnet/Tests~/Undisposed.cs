// Records 120 rows to the given file and ends, with no Flush and no Dispose. .NET runs no finalizers at exit.
using BehaviourCapture;

static class Undisposed
{
    static void Main(string[] arguments)
    {
        var row = new Row("frame");
        var recorder = new Recorder(arguments[0], row);
        for (int frame = 1; frame <= 120; frame++)
        {
            row.Set(0, frame);
            recorder.Write(row);
        }
    }
}
