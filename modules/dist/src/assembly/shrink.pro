# ProGuard's rules for lib/. It removes what nothing can reach from a few large libraries, and renames nothing.
# The build runs each cloud's tests and the end-to-end tests on the result.

# A jar's index would name classes that are gone, and no path looks up fabric8's models as services.
-injars <unshrunk>(!azure-*.jar,!bc*.jar;!META-INF/INDEX.LIST,!META-INF/versions/**,!module-info.class,
    !META-INF/services/io.fabric8.kubernetes.api.model.KubernetesResource)
# These are signed, and their signatures would no longer fit.
-injars <unshrunk>(azure-*.jar,bc*.jar;META-INF/maven/**,!META-INF/**,!module-info.class)
-outjars <shrunk>

# All but these libraries stay whole.
-keep class !software.amazon.awssdk.services.ec2.**,!com.azure.resourcemanager.**,!com.google.api.services.compute.**,
    !io.fabric8.kubernetes.api.model.**,!io.fabric8.kubernetes.client.**,!org.bouncycastle.**,!kotlin.**,** { *; }

# What those libraries use by reflection.
-keepclassmembers class com.azure.resourcemanager.**.models.**,com.google.api.services.compute.model.** { *; }
-keepclassmembers class * { @com.google.api.client.util.Key <fields>; }
-keepclassmembers class !**Fluent*,!**Builder,io.fabric8.kubernetes.** { *; }
-keep class io.fabric8.kubernetes.client.impl.KubernetesClientImpl
-keep class * implements io.fabric8.kubernetes.client.ServiceToURLProvider
-keepclassmembers enum * { *; }

# The names of local variables would take 5% of the JVM's memory. Line numbers stay.
-keepattributes !LocalVariableTable,!LocalVariableTypeTable,!SourceDebugExtension,!RuntimeInvisible*,*
-keepnames class ** { *; }
-dontoptimize

# The libraries name many optional ones, which are absent.
-dontwarn
-dontnote
