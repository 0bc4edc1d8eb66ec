// Loads the wrapper as Godot loads a game's code: from memory, into a context that can be unloaded, with
// AppContext.BaseDirectory set to the folder that it came from.
// Arguments: a folder with the wrapper and the library, then `resolver` if the game has one of its own, or `plain`.
using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

static class Loader
{
    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected " + what);
    }

    // Not inlined, so that no reference to the context outlives it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference RunAndUnload(string folder, bool withOwnResolver)
    {
        var context = new AssemblyLoadContext("game", true);
        Assembly wrapper = context.LoadFromStream(new MemoryStream(File.ReadAllBytes(Path.Combine(folder, "BehaviourCapture.dll"))));
        Expect(!NativeLibrary.TryLoad("ac_ffi", wrapper, null, out IntPtr found), ".NET alone not to find the library");
        if (withOwnResolver) NativeLibrary.SetDllImportResolver(wrapper, (name, asker, paths) => IntPtr.Zero);

        object version = wrapper.GetType("BehaviourCapture.Knowledge").GetProperty("LibraryVersion").GetValue(null);
        Expect(version.ToString().Contains("."), "the library's version");
        context.Unload();
        return new WeakReference(context, true);
    }

    static void Main(string[] arguments)
    {
        AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", arguments[0] + Path.DirectorySeparatorChar);
        WeakReference context = RunAndUnload(arguments[0], arguments[1] == "resolver");
        for (int collections = 0; context.IsAlive; collections++)
        {
            Expect(collections < 100, "the wrapper to be unloaded");
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }
}
