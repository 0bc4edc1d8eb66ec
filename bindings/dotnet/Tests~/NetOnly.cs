// The signatures of what .NET has and Mono lacks, so that Mono's compiler can check the code which uses them.
// Nothing that is compiled with this file is run.
using System.IO;
using System.Reflection;

namespace System.Runtime.Loader
{
    public class AssemblyLoadContext
    {
        public AssemblyLoadContext(string name, bool isCollectible) { }
        public event Func<Assembly, string, IntPtr> ResolvingUnmanagedDll { add { } remove { } }
        public event Action<AssemblyLoadContext> Unloading { add { } remove { } }
        public static AssemblyLoadContext GetLoadContext(Assembly assembly) => throw new NotSupportedException();
        public Assembly LoadFromStream(Stream assembly) => throw new NotSupportedException();
        public void Unload() => throw new NotSupportedException();
    }
}

namespace System.Runtime.InteropServices
{
    public delegate IntPtr DllImportResolver(string name, Assembly assembly, DllImportSearchPath? paths);

    public static class NativeLibrary
    {
        public static IntPtr Load(string path) => throw new NotSupportedException();
        public static bool TryLoad(string name, Assembly assembly, DllImportSearchPath? paths, out IntPtr handle) => throw new NotSupportedException();
        public static void SetDllImportResolver(Assembly assembly, DllImportResolver resolver) => throw new NotSupportedException();
    }
}
