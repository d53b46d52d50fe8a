// What the character's script uses of Unity. Only the shapes matter here.
namespace UnityEngine
{
    public struct Vector3 { public float x, y, z; public Vector3(float x, float y, float z) : this() { } }
    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) : this() { }
        public static Vector4 Lerp(Vector4 a, Vector4 b, float t) => a;
    }
    public struct Quaternion { public Quaternion(float x, float y, float z, float w) { } public Quaternion normalized => this; }
    public class Transform { public Vector3 localPosition, localScale; public Quaternion localRotation; }
    public class MonoBehaviour { }
    public class TextAsset { public string text; }
    public class Renderer { public Transform transform; public void SetPropertyBlock(MaterialPropertyBlock values) { } }
    public class MaterialPropertyBlock
    {
        public void SetFloat(string name, float value) { }
        public void SetVectorArray(string name, Vector4[] values) { }
    }
    public static class Time { public static float deltaTime; }
    public static class JsonUtility { public static T FromJson<T>(string json) => default(T); }
    public static class Mathf
    {
        public static float Min(float a, float b) => a;
        public static int FloorToInt(float value) => 0;
        public static int CeilToInt(float value) => 0;
    }
}
